// Trained models outside runs.

#ifndef FSL_RUNNER_MODELS_H_
#define FSL_RUNNER_MODELS_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/runner/workspace.h"

namespace fsl {

// `model` is a file or folder of weights, or else a run's id or its start; an
// evaluation stands for the weights that it tested. `overrides` changes the
// input, the backbone or the learner that comes with them.
struct ModelChoice {
  std::string model;
  RunConfig overrides;
};

// Writes safetensors if `file` ends so, and otherwise a checkpoint, and prints
// what it holds. Never replaces a file.
absl::Status SaveModel(const ModelChoice& choice,
                       const std::filesystem::path& file,
                       const Workspace& workspace, std::ostream& out);

struct PredictOptions {
  std::filesystem::path support;  // has a folder of pictures for each class
  std::filesystem::path query;
  std::vector<int> bands;           // see Decoding
  std::optional<ValueRange> range;  // see SquareLoader
  std::function<void(const std::string&)> note = [](const std::string&) {};
};

// Writes `file,label,score` for each query.
absl::Status Predict(const ModelChoice& choice, const PredictOptions& options,
                     const Workspace& workspace, std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_MODELS_H_
