// What goes with a run, and the files that no run needs.

#ifndef FSL_TRACKING_CLEANUP_H_
#define FSL_TRACKING_CLEANUP_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "fsl/tracking/tracker.h"

namespace fsl {

struct Dependents {
  std::vector<RunRecord> runs;  // the named ones, and all that stand on them
  std::vector<CellRecord> cells;
};
absl::StatusOr<Dependents> DependentsOf(const Tracker& tracker,
                                        std::span<const std::string> runs);

// Refuses if any of them is at work. Their checkpoints stay.
absl::Status Delete(const Dependents& dependents, Tracker& tracker);

// The checkpoints and saved states beside `database` that no database in its
// folder needs, and with `features` all kept features.
absl::StatusOr<std::vector<std::filesystem::path>> FindGarbage(
    const std::filesystem::path& database, bool features);

}  // namespace fsl

#endif  // FSL_TRACKING_CLEANUP_H_
