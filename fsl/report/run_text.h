#ifndef FSL_REPORT_RUN_TEXT_H_
#define FSL_REPORT_RUN_TEXT_H_

#include <string>

#include "absl/status/statusor.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

// All that the database holds about a run, as Markdown aligned for a terminal.
// Of a learning curve it gives the ends, and of validation every point.
absl::StatusOr<std::string> RunText(const Tracker& tracker,
                                    const RunRecord& run);

// A line for each run, and one for each metric of the last.
std::string RunLines(const Lineage& runs,
                     const std::vector<MetricSummary>& metrics);

}  // namespace fsl

#endif  // FSL_REPORT_RUN_TEXT_H_
