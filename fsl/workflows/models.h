// Trained models outside runs.

#ifndef FSL_WORKFLOWS_MODELS_H_
#define FSL_WORKFLOWS_MODELS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/run/workspace.h"
#include "fsl/tracking/database.h"

namespace fsl {

// `model` is a file or folder of weights, or else a run's id or its start; an
// evaluation stands for the weights that it tested. `overrides` changes the
// input, the backbone or the learner that comes with them.
struct ModelChoice {
  std::string model;
  RunConfig overrides;
};

// Writes safetensors if `file` ends so, and otherwise a checkpoint, and gives a
// description of it. Never replaces a file.
absl::StatusOr<std::string> SaveModel(const ModelChoice& choice,
                                      const std::filesystem::path& file,
                                      const Workspace& workspace);

struct PredictOptions {
  std::filesystem::path support;  // has a folder of pictures for each class
  std::filesystem::path query;
  std::vector<int> bands;           // see Decoding
  std::optional<ValueRange> range;  // see SquareLoader
};

// The file, label and score of each query.
absl::StatusOr<QueryResult> Predict(const ModelChoice& choice,
                                    const PredictOptions& options,
                                    const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_MODELS_H_
