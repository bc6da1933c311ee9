// Models as a hub keeps them: weights, with config files beside them.

#ifndef FSL_WEIGHTS_MODEL_FOLDER_H_
#define FSL_WEIGHTS_MODEL_FOLDER_H_

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

inline constexpr char kModelConfig[] = "config.json";
inline constexpr char kPreprocessorConfig[] = "preprocessor_config.json";
inline constexpr const char* kUsualWeights[] = {"model.safetensors",
                                                "pytorch_model.bin"};

bool HasWeightsExtension(const std::filesystem::path& path);

// `path` itself, unless it is a folder.
absl::StatusOr<std::filesystem::path> WeightsFileOf(
    const std::filesystem::path& path);

// Whose config.json a folder has. A network of another kind than ours is an
// error.
enum class ModelLayout : uint8_t { kNone, kTimm, kTransformers };
absl::StatusOr<ModelLayout> LayoutOf(const std::filesystem::path& folder);

// Sets what the folder's config files say of the input and the network. Gives
// the one that states the normalisation, if any.
absl::StatusOr<std::filesystem::path> ApplyModelConfigs(
    const std::filesystem::path& folder, RunConfig& config);

}  // namespace fsl

#endif  // FSL_WEIGHTS_MODEL_FOLDER_H_
