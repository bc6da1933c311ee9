#ifndef FSL_REPORT_COMPARISON_H_
#define FSL_REPORT_COMPARISON_H_

#include <string>

#include "absl/status/statusor.h"
#include "fsl/report/document.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

// Judges whether the first run beats the second, on each metric that both have.
// With `all_seeds`, each stands for
// all that differ from it in the training seed alone. Refuses runs whose
// episodes differ.
absl::StatusOr<Document> CompareRuns(const Tracker& tracker,
                                     const std::string& first,
                                     const std::string& second, bool all_seeds);

}  // namespace fsl

#endif  // FSL_REPORT_COMPARISON_H_
