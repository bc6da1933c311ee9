// Evaluations that another program made.

#ifndef FSL_TRACKING_IMPORTED_H_
#define FSL_TRACKING_IMPORTED_H_

#include <span>
#include <string>
#include <vector>

#include "fsl/tracking/tracker.h"

namespace fsl {

// One training seed of a method.
struct ImportedScores {
  RunRecord model;  // an evaluation of the same episodes
  int64_t seed = 0;
  std::vector<double> accuracies;  // in percent
  std::string method;
  bool met_views = false;  // the model's augmented supports
  bool may_have_seen_test_classes = false;
  std::vector<std::string> settings;
  std::vector<StepMetric> curves;
  Arrays arrays;
};

// So that a name stands for one set of results: refuses it if it has other
// scores for this seed, or other settings for any. `remedy` ends the message.
absl::Status CheckNameIsFree(const ImportedScores& scores,
                             std::span<const CellRecord> cells,
                             const Tracker& tracker, std::string_view remedy);

// Replaces that seed's earlier results. The run gets a row beside each of
// `cells`, or else in kSingleRuns.
absl::StatusOr<RunRecord> SaveImported(const ImportedScores& scores,
                                       std::span<const CellRecord> cells,
                                       Tracker& tracker);

}  // namespace fsl

#endif  // FSL_TRACKING_IMPORTED_H_
