// Running whole tables.

#ifndef FSL_RUNNER_EXPERIMENT_H_
#define FSL_RUNNER_EXPERIMENT_H_

#include <ostream>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "fsl/runner/cells.h"  // IWYU pragma: export

namespace fsl {

// Runs the cells that are not done, prints each table and draws its figures.
// One failure costs one cell, and makes the result kAborted. Cells whose data
// is missing read so, and are an error only if there are no others.
absl::Status RunExperiments(std::span<const Experiment> experiments,
                            const Selection& selection,
                            const Workspace& workspace, std::ostream& out);

// The same for cells that are planned already. `selection` says what to print.
absl::Status RunCells(std::span<const Experiment> experiments,
                      std::span<const OpenCell> cells,
                      const Selection& selection, const Workspace& workspace,
                      std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_EXPERIMENT_H_
