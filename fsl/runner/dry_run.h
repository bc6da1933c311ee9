#ifndef FSL_RUNNER_DRY_RUN_H_
#define FSL_RUNNER_DRY_RUN_H_

#include <ostream>
#include <span>

#include "fsl/runner/plan.h"
#include "fsl/runner/runner.h"

namespace fsl {

// Makes RunExperiments' checks, and prints each cell's runs with an estimate of
// their time and memory. Writes no file.
absl::Status PrintPlan(std::span<const Experiment> experiments,
                       const Selection& selection, const Workspace& workspace,
                       std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_DRY_RUN_H_
