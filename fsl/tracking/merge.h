#ifndef FSL_TRACKING_MERGE_H_
#define FSL_TRACKING_MERGE_H_

#include <filesystem>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

struct MergeSummary : Merged {
  int files = 0;
  // Databases of jobs that are at work.
  std::vector<std::filesystem::path> busy;
};

// Merges databases into `database`, which it creates if need be. A folder
// stands for its *.db. Changes nothing unless every file is ours.
absl::StatusOr<MergeSummary> MergeFiles(
    std::span<const std::filesystem::path> paths,
    const std::filesystem::path& database);

}  // namespace fsl

#endif  // FSL_TRACKING_MERGE_H_
