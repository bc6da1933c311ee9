// Picture files to RGB bytes, with libvips. Safe to call from many threads.

#ifndef FSL_IMPORTERS_DECODE_H_
#define FSL_IMPORTERS_DECODE_H_

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/importers/image.h"

namespace fsl {

enum class Orientation : uint8_t { kAsStored, kUpright };

// Whether the file's extension or its content says that it is a picture.
bool IsPicture(const std::filesystem::path& path);

// Decodes by content, whatever the file is called. Transparent parts become
// white, and kUpright applies the EXIF rotation. An error is one line that
// names the file.
absl::StatusOr<RgbImage> DecodeImage(const std::filesystem::path& path,
                                     Orientation orientation);

}  // namespace fsl

#endif  // FSL_IMPORTERS_DECODE_H_
