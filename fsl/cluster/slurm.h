#ifndef FSL_CLUSTER_SLURM_H_
#define FSL_CLUSTER_SLURM_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "fsl/run/cells.h"

namespace fsl {

struct Submission {
  // `fsl job`, and the flags that give it this selection and workspace.
  std::vector<std::string> job_command;
  std::string device = "auto";
  int threads = 0;     // 0 leaves the number of CPUs to Slurm
  std::string sbatch;  // further options, as on an #SBATCH line
  bool dry_run = false;
};

// Submits job arrays for each stage that has work, each stage after the one
// before. If one is refused, the earlier ones are cancelled. Either way it adds
// to `said` what it did. A dry run adds the scripts, and writes nothing.
absl::Status Submit(std::span<const Experiment> experiments,
                    const Selection& selection, const Submission& submission,
                    const Workspace& workspace, std::string& said);

}  // namespace fsl

#endif  // FSL_CLUSTER_SLURM_H_
