#include "fsl/cluster/cluster.h"

#include <set>

#include "fsl/base/status.h"
#include "fsl/plan/stages.h"
#include "fsl/tracking/merge.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<std::optional<RunRecord>> FindIn(const fs::path& database,
                                                const std::string& id) {
  const absl::StatusOr<Tracker> tracker = Tracker::OpenReadOnly(database);
  if (absl::IsNotFound(tracker.status())) return std::nullopt;
  FSL_RETURN_IF_ERROR(tracker.status());
  return tracker->FindRun(id);
}

// Copies what `tracker` has of a run, finished or not, to where jobs look.
absl::Status HandOver(const PlannedRun& link, const Tracker& tracker,
                      const Workspace& workspace) {
  const std::string& id = link.run.id;
  FSL_ASSIGN_OR_RETURN(const auto known, tracker.FindRun(id));
  if (!known || (!link.done && Lease::Owner(workspace.store().LeaseOf(id))))
    return absl::OkStatus();
  FSL_ASSIGN_OR_RETURN(const auto lease, workspace.AwaitLease(id));
  FSL_ASSIGN_OR_RETURN(Tracker own, Tracker::Open(workspace.JobDatabase(id)));
  return own.MergeRun(workspace.database, id);
}

}  // namespace

absl::Status CheckFitsJobs(const Cell& cell) {
  if (cell.open.empty()) return absl::OkStatus();
  return InputError(cell.experiment, ", ", cell.Label(), " has to choose its ",
                    cell.open[0].name,
                    " by trials, which jobs cannot do. Use `fsl run`, or fix "
                    "the open constants with --set; --explain lists them.");
}

absl::StatusOr<Jobs> PlanJobs(std::span<const OpenCell> cells,
                              const Workspace& workspace) {
  const RunFinder find = [&](const std::string& id) {
    auto run = FindIn(workspace.database, id);
    if (!run.ok() || (*run && (*run)->status == RunStatus::kDone) ||
        Lease::Owner(workspace.store().LeaseOf(id)))
      return run;
    return FindIn(workspace.JobDatabase(id), id);
  };
  Jobs jobs;
  std::set<std::string> planned;
  for (const OpenCell& cell : cells) {
    if (!cell.inputs.ok()) continue;
    FSL_ASSIGN_OR_RETURN(const auto links,
                         PlanRuns(*cell.inputs, find, workspace.store()));
    for (const auto& [run, done] : links) {
      if (!done && (planned.insert(run.id).second || run.stage == Stage::kEval))
        jobs[static_cast<int>(run.stage)].push_back(&cell);
    }
  }
  return jobs;
}

absl::Status PrepareJobs(std::span<const Experiment> experiments,
                         const Selection& selection,
                         std::span<const OpenCell> cells,
                         const Workspace& workspace) {
  if (const fs::path jobs = workspace.jobs(); fs::is_directory(jobs))
    FSL_RETURN_IF_ERROR(MergeFiles({&jobs, 1}, workspace.database).status());
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  FSL_RETURN_IF_ERROR(SaveTables(experiments, selection, workspace, tracker));
  std::set<std::string> handed;
  for (const OpenCell& cell : cells) {
    std::vector<PlannedRun> links;
    if (cell.inputs.ok()) {
      FSL_ASSIGN_OR_RETURN(
          links, PlanRuns(*cell.inputs, In(&tracker), workspace.store()));
    }
    const bool needs_jobs = !links.empty() && !links.back().done;
    Chain chain;
    for (const PlannedRun& link : links) {
      chain.runs.push_back(link.run);
      if (needs_jobs && handed.insert(link.run.id).second)
        FSL_RETURN_IF_ERROR(HandOver(link, tracker, workspace));
    }
    if (!needs_jobs)
      FSL_RETURN_IF_ERROR(tracker.SaveCell(RecordOf(cell, chain)));
  }
  return absl::OkStatus();
}

absl::Status RunJob(const Experiment& experiment, const OpenCell& cell,
                    Stage stage, const Workspace& workspace) {
  FSL_RETURN_IF_ERROR(cell.inputs.status());
  FSL_RETURN_IF_ERROR(CheckFitsJobs(cell));
  const RunConfig& config = cell.inputs->config;
  Chain chain;
  for (const Stage at : Stages(config)) {
    if (at > stage) break;
    const Pack& pack = cell.inputs->pack(at);
    const RunRecord* parent = chain.runs.empty() ? nullptr : &chain.runs.back();
    const std::string id = DescribeRun(config, at, pack, parent).id;
    FSL_ASSIGN_OR_RETURN(const auto lease, workspace.AwaitLease(id));
    FSL_ASSIGN_OR_RETURN(Tracker tracker,
                         Tracker::Open(workspace.JobDatabase(id)));
    const absl::Status status = at == stage
                                    ? Runner(workspace, tracker)
                                          .RunLeased(config, at, pack, parent,
                                                     cell.LabelAsRun(), *lease)
                                    : absl::OkStatus();
    if (!absl::IsAborted(status)) FSL_RETURN_IF_ERROR(status);
    FSL_ASSIGN_OR_RETURN(const auto run, tracker.FindRun(id));
    // A finished run stays so if it fails when it is trained again.
    if (run && run->status == RunStatus::kDone) FSL_RETURN_IF_ERROR(status);
    if (!run || run->status == RunStatus::kRunning ||
        run->status == RunStatus::kInterrupted) {
      return absl::AbortedError(absl::StrCat(
          cell.Label(), ": the job of ", Name(at), " ", id,
          " did not end. Its log says why; `fsl submit` goes on from there."));
    }
    chain.runs.push_back(*run);
    if (run->status == RunStatus::kFailed) {
      chain.failure = Within(Name(at), absl::AbortedError(run->message));
    } else if (at != Stage::kEval) {
      continue;
    }
    FSL_RETURN_IF_ERROR(tracker.SaveTable(experiment.name, experiment.table));
    FSL_RETURN_IF_ERROR(tracker.SaveCell(RecordOf(cell, chain)));
    break;
  }
  return chain.failure;
}

}  // namespace fsl
