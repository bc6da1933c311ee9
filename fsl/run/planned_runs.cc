#include "fsl/run/planned_runs.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/plan/stages.h"

namespace fsl {

RunFinder In(const Tracker* tracker) {
  return [tracker](const std::string& id) {
    return tracker != nullptr ? tracker->FindRun(id) : std::nullopt;
  };
}

absl::StatusOr<std::vector<PlannedRun>> PlanRuns(const Inputs& inputs,
                                                 const RunFinder& find,
                                                 const Store& store) {
  std::vector<PlannedRun> chain;
  for (const Stage stage : Stages(inputs.config)) {
    PlannedRun link{DescribeRun(inputs.config, stage, inputs.pack(stage),
                                chain.empty() ? nullptr : &chain.back().run)};
    FSL_ASSIGN_OR_RETURN(const auto found, find(link.run.id));
    if (found && found->status == RunStatus::kDone) link = {*found, true};
    chain.push_back(link);
  }
  for (size_t i = chain.size() - 1; i > 0; --i) {
    PlannedRun& parent = chain[i - 1];
    if (!chain[i].done && parent.done) {
      parent.done = std::filesystem::exists(
          store.Finished(parent.run.id, parent.run.weights_hash));
    }
  }
  return chain;
}

}  // namespace fsl
