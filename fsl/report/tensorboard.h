#ifndef FSL_REPORT_TENSORBOARD_H_
#define FSL_REPORT_TENSORBOARD_H_

#include <filesystem>
#include <span>
#include <string>

#include "fsl/tracking/tracker.h"

namespace fsl {

// Writes a folder of events for each of `runs` and its ancestors, or for every
// run, and gives their number. Another export replaces them.
absl::StatusOr<int> ExportToTensorBoard(const Tracker& tracker,
                                        std::span<const std::string> runs,
                                        const std::filesystem::path& folder);

}  // namespace fsl

#endif  // FSL_REPORT_TENSORBOARD_H_
