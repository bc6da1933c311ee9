// Trained models outside runs.

#ifndef FSL_RUNNER_MODELS_H_
#define FSL_RUNNER_MODELS_H_

#include <filesystem>
#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/proto/config.pb.h"
#include "fsl/runner/workspace.h"

namespace fsl {

// `model` is a file of weights, or else a run's id or its start; an evaluation
// stands for the weights that it tested. `overrides` changes the input, the
// backbone or the learner that comes with them.
struct ModelChoice {
  std::string model;
  RunConfig overrides;
};

// Writes safetensors if `file` ends so, and otherwise a checkpoint, and prints
// what it holds. Never replaces a file.
absl::Status SaveModel(const ModelChoice& choice,
                       const std::filesystem::path& file,
                       const Workspace& workspace, std::ostream& out);

// Writes `file,label,score` for each picture under `query`, given a folder of
// pictures for each class under `support`.
absl::Status Predict(const ModelChoice& choice,
                     const std::filesystem::path& support,
                     const std::filesystem::path& query,
                     const Workspace& workspace, std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_MODELS_H_
