#ifndef FSL_COST_DRY_RUN_H_
#define FSL_COST_DRY_RUN_H_

#include <span>

#include "fsl/plan/plan.h"
#include "fsl/run/cells.h"
#include "fsl/run/runner.h"

namespace fsl {

// Makes all checks before a run, and lists each cell's runs with an estimate of
// their time and memory. Writes no file.
absl::StatusOr<std::string> DescribePlan(
    std::span<const Experiment> experiments, const Selection& selection,
    const Workspace& workspace);

absl::StatusOr<std::string> DescribeCells(std::span<const OpenCell> asked,
                                          const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_COST_DRY_RUN_H_
