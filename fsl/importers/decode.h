// Picture files to RGB bytes, with libvips. Safe to call from many threads.

#ifndef FSL_IMPORTERS_DECODE_H_
#define FSL_IMPORTERS_DECODE_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fsl/importers/image.h"

namespace fsl {

enum class Orientation : uint8_t { kAsStored, kUpright };

inline constexpr int64_t kMaxPixels = 250'000'000;

// Whether the file's extension or its content says that it is a picture.
bool IsPicture(const std::filesystem::path& path);

// Decodes by content, whatever the file is called. Transparent parts become
// white, and kUpright applies the EXIF rotation. An error is one line that
// names the file.
absl::StatusOr<RgbImage> DecodeImage(const std::filesystem::path& path,
                                     Orientation orientation);

absl::StatusOr<RgbImage> DecodeBytes(std::string_view bytes,
                                     const std::string& name,
                                     Orientation orientation);

// The two ways of DecodeBytes, which agree. The first takes any picture. The
// second takes only whole RGB or grey JPEGs, and ignores their rotation; it has
// none of libvips' cost for each file.
absl::StatusOr<RgbImage> DecodeWithVips(std::string_view bytes,
                                        const std::string& name,
                                        Orientation orientation);
std::optional<RgbImage> DecodePlainJpeg(std::string_view bytes);

std::string EncodePng(const RgbImage& image);

}  // namespace fsl

#endif  // FSL_IMPORTERS_DECODE_H_
