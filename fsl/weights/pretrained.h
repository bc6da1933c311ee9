// Weights in files: PyTorch's, safetensors, and our own checkpoints.

#ifndef FSL_WEIGHTS_PRETRAINED_H_
#define FSL_WEIGHTS_PRETRAINED_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/proto/config.pb.h"
#include "fsl/weights/checkpoint.h"

namespace fsl {

struct Pretrained {
  // Its tensors are all among `model.weights`, by our names, and on the CPU.
  // A foreign file has unknown classes, and the config that its shapes suggest.
  Checkpoint checkpoint;
  std::string digest;  // of the file
  // How the paths of the config's fields start that are no guess.
  std::optional<std::string> stated;
  std::vector<std::string> notes;  // what was taken from a foreign file
  std::string normalization_note;  // where that of such a file comes from
};

// A file, a model's folder, or its id on the hub.
absl::StatusOr<Pretrained> ReadPretrained(const std::filesystem::path& path);

// `pattern` with the values of `given`. Any mismatch of names or shapes is an
// error that lists it.
absl::StatusOr<Model> FitWeights(Weights given, const Model& pattern);

// As safetensors, with the config and the classes as metadata.
absl::Status ExportWeights(const Checkpoint& checkpoint,
                           const std::filesystem::path& file);

}  // namespace fsl

#endif  // FSL_WEIGHTS_PRETRAINED_H_
