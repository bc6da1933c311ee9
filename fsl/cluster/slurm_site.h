// What differs between Slurm's sites: their limits, and what sbatch prints.

#ifndef FSL_CLUSTER_SLURM_SITE_H_
#define FSL_CLUSTER_SLURM_SITE_H_

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace fsl {

struct SlurmJob {
  std::string id;
  std::string cluster;  // empty for the local one
};

// The most tasks to put in one array: 1,000, unless scontrol names a lower
// limit. 0 if the site allows no arrays.
size_t ArrayLimit();

// The job that sbatch's `answer` names among any banners. `folder` is the
// job's working directory.
absl::StatusOr<SlurmJob> SubmittedJob(std::string_view answer,
                                      const std::filesystem::path& folder);

// Cancels `jobs`, and gives what to add to a message about that.
std::string Withdraw(std::span<const SlurmJob> jobs);

}  // namespace fsl

#endif  // FSL_CLUSTER_SLURM_SITE_H_
