// Cells with their data, and their records.

#ifndef FSL_RUN_CELLS_H_
#define FSL_RUN_CELLS_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/plan/plan.h"
#include "fsl/run/runner.h"

namespace fsl {

struct OpenCell : Cell {
  absl::StatusOr<Inputs> inputs;  // kNotFound if a data set is missing
};

// The cells, once all have passed every check.
absl::StatusOr<std::vector<OpenCell>> OpenCells(std::span<const Cell> planned,
                                                const Workspace& workspace);
absl::StatusOr<std::vector<OpenCell>> OpenCells(
    std::span<const Experiment> experiments, const Selection& selection,
    const Workspace& workspace);

// All that running `cells` will take, as far as `tracker` tells: each cell with
// open constants becomes its trials, and itself with the best values known.
absl::StatusOr<std::vector<OpenCell>> WithTrials(
    std::span<const OpenCell> cells, const Tracker* tracker,
    const Workspace& workspace);

// Cells without data are an error only if there are no others.
absl::Status CheckSomeHaveData(std::span<const OpenCell> cells);

// `chain` is empty for a cell without data.
CellRecord RecordOf(const OpenCell& cell, const Chain& chain);

// Stores the recipe that each cell has now, whether or not it is to run, so
// that records of other recipes become stale.
absl::Status SavePlans(std::span<const Cell> cells, const Workspace& workspace,
                       Tracker& tracker);

// Stores the tables, and the plans of all their cells.
absl::Status SaveTables(std::span<const Experiment> experiments,
                        const Selection& selection, const Workspace& workspace,
                        Tracker& tracker);

}  // namespace fsl

#endif  // FSL_RUN_CELLS_H_
