// What the database and the store already hold of a config's chain of runs.

#ifndef FSL_RUN_PLANNED_RUNS_H_
#define FSL_RUN_PLANNED_RUNS_H_

#include <functional>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/run/execute.h"
#include "fsl/run/inputs.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

struct PlannedRun {
  // Until its parent is done, a run's id is provisional: it tells which cells
  // share the run, and will change.
  RunRecord run;
  bool done = false;
};

using RunFinder = std::function<absl::StatusOr<std::optional<RunRecord>>(
    const std::string& id)>;

// Without a tracker it finds nothing.
RunFinder In(const Tracker* tracker);

// One link for each stage. A finished run whose checkpoint is needed and gone
// counts as not done.
absl::StatusOr<std::vector<PlannedRun>> PlanRuns(const Inputs& inputs,
                                                 const RunFinder& find,
                                                 const Store& store);

}  // namespace fsl

#endif  // FSL_RUN_PLANNED_RUNS_H_
