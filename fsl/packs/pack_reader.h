#ifndef FSL_PACKS_PACK_READER_H_
#define FSL_PACKS_PACK_READER_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"

namespace fsl {

// The largest side that a pack's images may have.
inline constexpr int kMaxPackSize = 1024;

// Maps a pack file into memory and reads only its description. Refuses a file
// that is foreign, cut short, inconsistent or of a newer version.
absl::StatusOr<Pack> OpenPack(const std::filesystem::path& path);

}  // namespace fsl

#endif  // FSL_PACKS_PACK_READER_H_
