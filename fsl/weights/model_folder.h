// Models as a hub keeps them: weights, with a config.json beside them.

#ifndef FSL_WEIGHTS_MODEL_FOLDER_H_
#define FSL_WEIGHTS_MODEL_FOLDER_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// `path` itself, unless it is a folder.
absl::StatusOr<std::filesystem::path> WeightsFileOf(
    const std::filesystem::path& path);

// Sets what timm's `file` says of the normalisation and the network. False if
// there is no such file, or it is of another program.
absl::StatusOr<bool> ApplyTimmConfig(const std::filesystem::path& file,
                                     RunConfig& config);

}  // namespace fsl

#endif  // FSL_WEIGHTS_MODEL_FOLDER_H_
