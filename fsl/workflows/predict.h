// A model on picture files.

#ifndef FSL_WORKFLOWS_PREDICT_H_
#define FSL_WORKFLOWS_PREDICT_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "fsl/packs/pack.h"
#include "fsl/report/predictions.h"
#include "fsl/workflows/models.h"

namespace fsl {

inline constexpr char kDefaultModel[] = "facebook/dinov2-small";

struct PredictOptions {
  std::filesystem::path support;  // has a folder of pictures for each class
  std::filesystem::path query;
  std::vector<int> bands;           // see Decoding
  std::optional<ValueRange> range;  // see SquareLoader
  int top = 1;                      // guesses for each query
  bool two_views = true;            // see PictureEncoder; only for the head LDA
  bool thumbnails = false;
};

// A backbone without a learner gets LDA.
absl::StatusOr<Predictions> Predict(const ModelChoice& choice,
                                    const PredictOptions& options,
                                    const Workspace& workspace);

// Gives `write` CSV with the backbone's features of each of `options.query`.
absl::Status Embed(const ModelChoice& choice, const PredictOptions& options,
                   const Workspace& workspace,
                   const std::function<void(const std::string&)>& write);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_PREDICT_H_
