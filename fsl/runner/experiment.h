// Running whole tables.

#ifndef FSL_RUNNER_EXPERIMENT_H_
#define FSL_RUNNER_EXPERIMENT_H_

#include <ostream>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "fsl/runner/plan.h"
#include "fsl/runner/runner.h"

namespace fsl {

struct OpenCell : Cell {
  absl::StatusOr<Inputs> inputs;  // kNotFound if a data set is missing
};

// The selected cells, once all have passed every check.
absl::StatusOr<std::vector<OpenCell>> OpenCells(
    std::span<const Experiment> experiments, const Selection& selection,
    const Workspace& workspace);

// Runs the cells that are not done, prints each table and draws its figures.
// One failure costs one cell, and makes the result kAborted. Cells whose data
// is missing read so, and are an error only if there are no others.
absl::Status RunExperiments(std::span<const Experiment> experiments,
                            const Selection& selection,
                            const Workspace& workspace, std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_EXPERIMENT_H_
