// Picture files for tests.

#ifndef TESTS_IMPORTERS_PICTURES_H_
#define TESTS_IMPORTERS_PICTURES_H_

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

}  // namespace fsl

#endif  // TESTS_IMPORTERS_PICTURES_H_
