// Picture files for tests.

#ifndef TESTS_IMPORTERS_PICTURES_H_
#define TESTS_IMPORTERS_PICTURES_H_

#include <cstdlib>
#include <string>
#include <vector>

#include "vips/vips8"

namespace fsl {

inline vips::VImage Plain(int width, int height,
                          const std::vector<double>& colour,
                          VipsInterpretation space = VIPS_INTERPRETATION_sRGB,
                          VipsBandFormat format = VIPS_FORMAT_UCHAR) {
  if (VIPS_INIT("test") != 0) throw vips::VError();
  return (vips::VImage::black(width, height) + colour)
      .cast(format)
      .copy(vips::VImage::option()->set("interpretation", space));
}

// `format` is an extension with any options, such as ".jpg[interlace]".
inline std::string Encode(const vips::VImage& image, const char* format) {
  g_autofree void* data = nullptr;
  size_t size = 0;
  image.write_to_buffer(format, &data, &size);
  return {static_cast<const char*>(data), size};
}

inline std::string Grey(double level, int width = 8, int height = 8) {
  return Encode(Plain(width, height, {level, level, level}), ".png");
}

// Another for each number.
inline std::string Numbered(int number) {
  const std::div_t digits = std::div(number, 256);
  return Encode(Plain(8, 8, {1.0 * digits.quot, 1.0 * digits.rem, 9}), ".png");
}

}  // namespace fsl

#endif  // TESTS_IMPORTERS_PICTURES_H_
