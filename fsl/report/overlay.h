#ifndef FSL_REPORT_OVERLAY_H_
#define FSL_REPORT_OVERLAY_H_

#include <span>
#include <string>

#include "fsl/report/gnuplot.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

// A panel for each metric, by default the loss and the validation accuracy. An
// evaluation stands for its training. Runs that differ in the seed alone become
// their mean, in a band from the lowest to the highest; `all_seeds` adds every
// such run.
absl::StatusOr<Sheet> OverlayCurves(const Tracker& tracker,
                                    std::span<const std::string> runs,
                                    std::span<const std::string> metrics,
                                    bool all_seeds);

}  // namespace fsl

#endif  // FSL_REPORT_OVERLAY_H_
