// Picture files to RGB bytes, with libvips. Safe to call from many threads.

#ifndef FSL_IMPORTERS_PICTURES_DECODE_H_
#define FSL_IMPORTERS_PICTURES_DECODE_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/pictures/image.h"
#include "fsl/packs/pack.h"

namespace fsl {

enum class Orientation : uint8_t { kAsStored, kUpright };

inline constexpr int64_t kMaxPixels = 250'000'000;
inline constexpr uint64_t kMaxPictureBytes = 1 << 30;

struct Decoding {
  // kUpright applies the EXIF rotation.
  Orientation orientation = Orientation::kUpright;
  // One for grey, or those for red, green and blue; from 1. By default the
  // picture's own colours.
  std::vector<int> bands;
  // For pictures that are not of unsigned bytes.
  std::optional<ValueRange> range;
};

bool HasPictureExtension(const std::filesystem::path& path);
// Whether the file's extension or its content says that it is a picture.
bool IsPicture(const std::filesystem::path& path);

// Decodes by content. An error is one line that starts with `name`. It is
// kOutOfRange if the picture needs a range, and kFailedPrecondition if it needs
// other bands.
absl::StatusOr<RgbImage> DecodeBytes(std::string_view bytes,
                                     const std::string& name,
                                     const Decoding& decoding = {});

// The two ways of DecodeBytes, which agree. The first takes any picture. The
// second takes only whole RGB or grey JPEGs, and ignores their rotation; it has
// none of libvips' cost for each file.
absl::StatusOr<RgbImage> DecodeWithVips(std::string_view bytes,
                                        const std::string& name,
                                        const Decoding& decoding = {});
std::optional<RgbImage> DecodePlainJpeg(std::string_view bytes);

// Up to 512 x 512 evenly spread pixels of a picture that needs a range. Empty
// for any other picture, and NaN for one of floating-point numbers.
std::vector<double> SampleValues(std::string_view bytes,
                                 const std::vector<int>& bands);

// `format` is a file's extension, such as ".png".
std::string EncodePicture(const RgbImage& image, const char* format = ".png");

}  // namespace fsl

#endif  // FSL_IMPORTERS_PICTURES_DECODE_H_
