#include "fsl/run/tuning.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/plan/checks.h"

namespace fsl {
namespace {

// The same for every seed of `cell`, so that --seeds changes no choice.
Cell TrialOf(Cell cell, const Constant& constant, const Candidate& candidate) {
  Override(cell.trial, cell.config);
  Override(candidate.changes, cell.config);
  cell.config = OnValidation(cell.config);
  cell.config.mutable_train()->set_seed(0);
  absl::StrAppend(&cell.column, ", trial of ", constant.name, " = ",
                  candidate.label);
  return cell;
}

// Negative for a trial that has none.
absl::StatusOr<double> AccuracyOf(const Chain& chain, const Tracker* tracker) {
  if (chain.runs.empty() || !chain.failure.ok()) return -1;
  FSL_ASSIGN_OR_RETURN(const auto metrics,
                       tracker->Summaries(chain.runs.back().id));
  const auto accuracy =
      std::ranges::find(metrics, "accuracy", &MetricSummary::name);
  return accuracy == metrics.end() ? -1 : accuracy->mean;
}

}  // namespace

absl::StatusOr<Tuning> Tune(const Cell& cell, const Tracker* tracker,
                            TrialRunner run) {
  Tuning tuning{cell};
  tuning.cell.open.clear();
  for (const Constant& constant : cell.open) {
    const bool begins = tuning.settled;
    const size_t first = tuning.trials.size();
    std::vector<double> accuracies;
    for (const Candidate& candidate : constant.candidates) {
      const Cell trial = TrialOf(tuning.cell, constant, candidate);
      FSL_RETURN_IF_ERROR(Within(trial.Label(), CheckConfig(trial.config)));
      if (first == 0 || !accuracies.empty()) tuning.tried.push_back(trial);
      FSL_ASSIGN_OR_RETURN(const Chain chain, begins ? run(trial) : Chain());
      FSL_ASSIGN_OR_RETURN(accuracies.emplace_back(),
                           AccuracyOf(chain, tracker));
      tuning.settled &= !chain.runs.empty();
      tuning.trials.push_back(
          {.constant = constant.name,
           .candidate = candidate.label,
           .run_id = chain.runs.empty() ? "" : chain.runs.back().id,
           .message = std::string(chain.failure.message())});
    }
    const size_t best =
        std::ranges::max_element(accuracies) - accuracies.begin();
    tuning.trials[first + best].chosen = true;
    Override(constant.candidates[best].changes, tuning.cell.config);
  }
  return tuning;
}

absl::StatusOr<Tuning> KnownTuning(const Cell& cell, const Tracker* tracker,
                                   const Workspace& workspace) {
  return Tune(cell, tracker, [&](const Cell& trial) -> absl::StatusOr<Chain> {
    if (tracker == nullptr) return Chain();
    const auto inputs = PeekInputs(trial.config, workspace.data_dir);
    if (!inputs.ok()) return Chain();
    FSL_ASSIGN_OR_RETURN(const auto links,
                         PlanRuns(*inputs, In(tracker), workspace.store()));
    Chain chain;
    for (const PlannedRun& link : links) {
      FSL_ASSIGN_OR_RETURN(const auto run, tracker->FindRun(link.run.id));
      if (!run || (run->status != RunStatus::kDone &&
                   run->status != RunStatus::kFailed))
        return Chain();
      chain.runs.push_back(*run);
      if (run->status == RunStatus::kDone) continue;
      chain.failure = absl::AbortedError(run->message);
      break;
    }
    return chain;
  });
}

}  // namespace fsl
