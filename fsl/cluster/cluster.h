// Tables as jobs for a cluster. SQLite's locks are unsafe on network file
// systems, so each run has a database of its own, which only the holder of its
// lease opens.

#ifndef FSL_CLUSTER_CLUSTER_H_
#define FSL_CLUSTER_CLUSTER_H_

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/run/cells.h"

namespace fsl {

// For each stage, a cell for each job. Shared runs have one job, apart from
// evaluations, whose jobs also record their cells.
using Jobs = std::array<std::vector<const OpenCell*>, 3>;

// Refuses a cell whose runs depend on others' results.
absl::Status CheckFitsJobs(const Cell& cell);

// The jobs for what neither the workspace's database nor an earlier job has
// done. Writes nothing.
absl::StatusOr<Jobs> PlanJobs(std::span<const OpenCell> cells,
                              const Workspace& workspace);

// Brings the workspace's database up to date with earlier jobs, records in it
// the cells that need no job, and hands the new jobs the runs they start from.
absl::Status PrepareJobs(std::span<const Experiment> experiments,
                         const Selection& selection,
                         std::span<const OpenCell> cells,
                         const Workspace& workspace);

// Does one stage of a cell, whose earlier stages must have ended.
absl::Status RunJob(const Experiment& experiment, const OpenCell& cell,
                    Stage stage, const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_CLUSTER_CLUSTER_H_
