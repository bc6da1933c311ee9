// Running a whole table.

#ifndef FSL_RUNNER_EXPERIMENT_H_
#define FSL_RUNNER_EXPERIMENT_H_

#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/runner/plan.h"
#include "fsl/runner/runner.h"

namespace fsl {

struct Experiment {
  std::string name;
  Table table;
  Presets presets;
};

// Checks every selected cell, runs those that are not done, and prints the
// table. One failure costs one cell, and makes the result kAborted. Cells whose
// data is missing read so, and are an error only if there are no others.
absl::Status RunExperiment(const Experiment& experiment,
                           const Selection& selection,
                           const Workspace& workspace, std::ostream& out);

// Makes the same checks and prints the plan. Writes no file.
absl::Status PrintPlan(const Experiment& experiment, const Selection& selection,
                       const Workspace& workspace, std::ostream& out);

}  // namespace fsl

#endif  // FSL_RUNNER_EXPERIMENT_H_
