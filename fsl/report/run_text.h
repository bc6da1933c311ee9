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

}  // namespace fsl

#endif  // FSL_REPORT_RUN_TEXT_H_
