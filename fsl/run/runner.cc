#include "fsl/run/runner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/plan/stages.h"
#include "fsl/plan/work.h"
#include "fsl/run/recorder.h"
#include "fsl/tracking/statistics.h"

namespace fsl {
namespace {

double Effort(const RunConfig& config, Stage stage, const Pack& pack) {
  const RunConfig own = StageConfig(config, stage, pack);
  return WorkPerImage(own) * std::max(WorkOf(own, stage, pack).Passes(), 1.0);
}

std::string InWords(const absl::StatusOr<RunOutcome>& result) {
  if (absl::IsAborted(result.status()))
    return absl::StrCat("failed: ", result.status().message());
  if (!result.ok()) return "stopped";
  if (result->episodes.empty()) return "done";
  const Estimate first = MeanWithInterval(result->episodes[0].values);
  return absl::StrFormat("%.2f ± %.2f", first.mean, first.ci95);
}

}  // namespace

absl::Status Runner::Expect(const Inputs& inputs) {
  FSL_ASSIGN_OR_RETURN(const auto chain,
                       PlanRuns(inputs, In(&tracker_), workspace_.store()));
  for (const PlannedRun& link : chain) {
    if (link.done || !expected_.insert(link.run.id).second) continue;
    progress_.Plan(
        Effort(inputs.config, link.run.stage, inputs.pack(link.run.stage)));
    FSL_ASSIGN_OR_RETURN(const auto earlier, tracker_.FindRun(link.run.id));
    if (earlier && earlier->status == RunStatus::kFailed)
      failed_earlier_.insert(link.run.id);
  }
  return absl::OkStatus();
}

absl::StatusOr<Chain> Runner::RunAll(const Inputs& inputs,
                                     const std::string& label, bool waits) {
  while (true) {
    // Each finished run's weights settle the id of the next.
    FSL_ASSIGN_OR_RETURN(const auto links,
                         PlanRuns(inputs, In(&tracker_), workspace_.store()));
    Chain chain;
    for (const PlannedRun& link : links) {
      chain.runs.push_back(link.run);
      if (!link.done) break;
    }
    const size_t last = chain.runs.size() - 1;
    RunRecord& run = chain.runs[last];
    if (links[last].done) {
      // An upgraded database has the mark on all imported weights.
      if (run.may_have_seen_test_classes &&
          !inputs.may_have_seen_test_classes) {
        run.may_have_seen_test_classes = false;
        FSL_RETURN_IF_ERROR(tracker_.ClearSeenMark(run.id));
      }
      return chain;
    }

    absl::Status& status = failures_[run.id];
    if (status.ok()) {
      status =
          RunOne(inputs.config, run.stage, inputs.pack(run.stage),
                 last == 0 ? nullptr : &chain.runs[last - 1], label, waits);
    }
    if (!waits && absl::IsUnavailable(status)) {
      status = absl::OkStatus();
      return Chain();
    }
    if (absl::IsAborted(status)) {
      chain.failure = Within(Name(run.stage), status);
      return chain;
    }
    FSL_RETURN_IF_ERROR(std::exchange(status, absl::OkStatus()));
  }
}

absl::Status Runner::RunOne(const RunConfig& config, Stage stage,
                            const Pack& pack, const RunRecord* parent,
                            const std::string& label, bool waits) {
  const std::string id = DescribeRun(config, stage, pack, parent).id;
  FSL_ASSIGN_OR_RETURN(const auto lease, workspace_.AwaitLease(id, waits));
  // What has just failed on another device would fail here too.
  FSL_ASSIGN_OR_RETURN(const auto tried, tracker_.FindRun(id));
  if (!waits && tried && tried->status == RunStatus::kFailed &&
      !failed_earlier_.contains(id))
    return absl::AbortedError(tried->message);
  // A cluster's job may have done some or all of it.
  const absl::Status merged = tracker_.MergeRun(workspace_.JobDatabase(id), id);
  if (!absl::IsNotFound(merged)) FSL_RETURN_IF_ERROR(merged);
  return RunLeased(config, stage, pack, parent, label, *lease);
}

absl::Status Runner::RunLeased(const RunConfig& config, Stage stage,
                               const Pack& pack, const RunRecord* parent,
                               const std::string& label, const Lease& lease) {
  RunRecord run = DescribeRun(config, stage, pack, parent);
  run.provenance = workspace_.machine;
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker_.FindRun(run.id));
  if (IsUsable(earlier)) {
    progress_.Plan(-Effort(config, stage, pack));
    return absl::OkStatus();
  }
  const Store store = workspace_.store();
  Job job{.id = run.id,
          .stage = stage,
          .config = StageConfig(config, stage, pack),
          .pack = pack,
          .store = store,
          .parent_checkpoint =
              parent == nullptr
                  ? ""
                  : store.Finished(parent->id, parent->weights_hash),
          .device = workspace_.machine.device,
          .save_interval = workspace_.save_interval};
  const bool scratch = stage == Stage::kTrain && parent == nullptr;
  const auto work = [&](Tracker& tracker) {
    FSL_ASSIGN_OR_RETURN(job.logged_steps, tracker.LastStep(run.id));
    progress_.Start(
        absl::StrCat(label, ", ", Name(stage), scratch ? " from scratch" : ""),
        Effort(config, stage, pack),
        job.logged_steps > 0 ||
            (stage == Stage::kEval &&
             std::filesystem::exists(store.Unfinished(run.id))));
    Recorder recorder(run, lease, workspace_, tracker, progress_);
    const absl::StatusOr<RunOutcome> result = Execute(job, recorder);
    FSL_RETURN_IF_ERROR(recorder.End(result));
    progress_.Finish(InWords(result));
    if (result.ok()) std::filesystem::remove(store.Unfinished(run.id));
    return result.status();
  };
  if (earlier && earlier->status == RunStatus::kDone)
    return Retrain(*earlier, work);
  if (earlier) store.ClaimUnfinished(run.id);
  return work(tracker_);
}

bool Runner::IsUsable(const std::optional<RunRecord>& run) const {
  return run && run->status == RunStatus::kDone &&
         (run->stage == Stage::kEval ||
          std::filesystem::exists(
              workspace_.store().Finished(run->id, run->weights_hash)));
}

absl::Status Runner::Retrain(const RunRecord& finished,
                             absl::FunctionRef<absl::Status(Tracker&)> work) {
  const std::string& id = finished.id;
  const std::filesystem::path file = workspace_.store().Retraining(id);
  FSL_ASSIGN_OR_RETURN(Tracker apart, Tracker::Open(file));
  FSL_ASSIGN_OR_RETURN(const auto begun, apart.FindRun(id));
  // With the earlier attempts besides its own, the new record wins a merge.
  if (!begun) FSL_RETURN_IF_ERROR(apart.MergeRun(tracker_.path(), id));
  if (!IsUsable(begun)) FSL_RETURN_IF_ERROR(work(apart));
  if (!IsUsable(finished)) FSL_RETURN_IF_ERROR(tracker_.MergeRun(file, id));
  std::filesystem::remove(file);
  return absl::OkStatus();
}

}  // namespace fsl
