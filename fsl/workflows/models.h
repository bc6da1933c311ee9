// Trained models outside runs.

#ifndef FSL_WORKFLOWS_MODELS_H_
#define FSL_WORKFLOWS_MODELS_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/proto/config.pb.h"
#include "fsl/run/workspace.h"

namespace fsl {

// `model` is a file or folder of weights, a Hugging Face id, or else a run's id
// or its start; an evaluation stands for the weights that it tested.
// `overrides` changes the input, the backbone or the learner that comes with
// them.
struct ModelChoice {
  std::string model;
  RunConfig overrides;
};

// Whether `model` means a run, and not weights.
bool NamesARun(const std::string& model, const Workspace& workspace);

// Writes safetensors if `file` ends so, and otherwise a checkpoint, and gives a
// description of it. Never replaces a file.
absl::StatusOr<std::string> SaveModel(const ModelChoice& choice,
                                      const std::filesystem::path& file,
                                      const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_MODELS_H_
