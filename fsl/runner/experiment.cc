#include "fsl/runner/experiment.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/packs/catalog.h"
#include "fsl/report/table_text.h"
#include "fsl/runner/checks.h"
#include "fsl/runner/stages.h"

namespace fsl {
namespace {

struct Plan {
  const absl::StatusOr<Pack>& Data(const Cell& cell) const {
    return packs.at(cell.config.dataset());
  }

  std::vector<Cell> cells;
  // kNotFound for a data set that is missing.
  std::map<std::string, absl::StatusOr<Pack>> packs;
};

absl::StatusOr<Plan> MakePlan(const Experiment& experiment,
                              const Selection& selection,
                              const Workspace& workspace) {
  Plan plan;
  FSL_ASSIGN_OR_RETURN(
      plan.cells, PlanCells(experiment.table, experiment.presets, selection));
  for (const Cell& cell : plan.cells) {
    const std::string& name = cell.config.dataset();
    if (!plan.packs.contains(name))
      plan.packs.emplace(name, OpenDataset(workspace.data_dir, name));
    const absl::StatusOr<Pack>& pack = plan.Data(cell);
    if (absl::IsNotFound(pack.status())) continue;
    FSL_RETURN_IF_ERROR(pack.status());
    for (const Stage stage : Stages(cell.config)) {
      if (const absl::Status fit = CheckData(cell.config, stage, *pack);
          !fit.ok()) {
        return InputError(cell.Label(), ": ", fit.message(),
                          " --set changes fields, and --only chooses cells.");
      }
    }
  }
  return plan;
}

// Fills in the data, the runs and the status.
absl::Status RunCell(const Cell& cell, const absl::StatusOr<Pack>& pack,
                     const std::string& label, Runner& runner,
                     CellRecord& record) {
  if (!pack.ok()) {
    record.status = CellStatus::kMissing;
    record.message = pack.status().message();
    return absl::OkStatus();
  }
  record.data_fingerprint = pack->info().fingerprint;
  record.benchmark = pack->info().benchmark;
  FSL_ASSIGN_OR_RETURN(const Chain chain,
                       runner.RunAll(cell.config, *pack, label));
  for (const RunRecord& run : chain.runs) {
    (run.stage == Stage::kPretrain ? record.pretrain_id
     : run.stage == Stage::kTrain  ? record.train_id
                                   : record.eval_id) = run.id;
  }
  record.status = chain.failure.ok() ? CellStatus::kDone : CellStatus::kFailed;
  record.message = chain.failure.message();
  return absl::OkStatus();
}

}  // namespace

absl::Status RunExperiment(const Experiment& experiment,
                           const Selection& selection,
                           const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const Plan plan,
                       MakePlan(experiment, selection, workspace));
  TableSelection shown{
      .experiment = experiment.name,
      .scale = selection.scale,
      .variant = ToOneLine(selection.overrides),
      .numerics_version = kNumericsVersion,
      .seeds = {selection.seeds.begin(), selection.seeds.end()},
      .only = selection.only};
  for (const auto& [name, pack] : plan.packs) {
    if (pack.ok()) shown.data_fingerprints.push_back(pack->info().fingerprint);
  }
  if (shown.data_fingerprints.empty()) return plan.Data(plan.cells[0]).status();

  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  FSL_RETURN_IF_ERROR(tracker.SaveTable(experiment.name, experiment.table));
  Runner runner(workspace, tracker);
  for (const Cell& cell : plan.cells) {
    if (plan.Data(cell).ok())
      FSL_RETURN_IF_ERROR(runner.Expect(cell.config, *plan.Data(cell)));
  }
  int started = 0, failed = 0;
  for (const Cell& cell : plan.cells) {
    CellRecord record{.experiment = experiment.name,
                      .row_label = cell.row,
                      .column_label = cell.column,
                      .scale = selection.scale,
                      .variant = shown.variant,
                      .dataset = cell.config.dataset(),
                      .numerics_version = kNumericsVersion,
                      .seed = cell.config.train().seed()};
    std::string label = absl::StrFormat("[%d/%d] %s", ++started,
                                        plan.cells.size(), cell.Label());
    if (selection.seeds.size() > 1)
      absl::StrAppend(&label, ", seed ", record.seed);
    FSL_RETURN_IF_ERROR(RunCell(cell, plan.Data(cell), label, runner, record));
    FSL_RETURN_IF_ERROR(tracker.SaveCell(record));
    if (record.status == CellStatus::kFailed) ++failed;
  }

  FSL_ASSIGN_OR_RETURN(const std::string text, TableText(tracker, shown));
  out << text;
  if (failed == 0) return absl::OkStatus();
  return absl::AbortedError(
      absl::StrCat(failed, " of ", plan.cells.size(),
                   " cells failed; the notes under the table say why."));
}

absl::Status PrintPlan(const Experiment& experiment, const Selection& selection,
                       const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const Plan plan,
                       MakePlan(experiment, selection, workspace));
  const absl::StatusOr<Tracker> tracker =
      Tracker::OpenReadOnly(workspace.database);
  if (!absl::IsNotFound(tracker.status()))
    FSL_RETURN_IF_ERROR(tracker.status());

  std::map<std::string, int> numbers;  // of the distinct runs
  int to_do = 0;
  for (const Cell& cell : plan.cells) {
    out << absl::StrFormat("%-32s seed %d", cell.Label(),
                           cell.config.train().seed());
    if (!plan.Data(cell).ok()) {
      out << "  missing: " << cell.config.dataset() << "\n";
      continue;
    }
    FSL_ASSIGN_OR_RETURN(
        const auto chain,
        Survey(cell.config, *plan.Data(cell),
               tracker.ok() ? &*tracker : nullptr, workspace.store()));
    std::string runs;
    for (const Link& link : chain) {
      const auto [number, first] =
          numbers.emplace(link.run.id, numbers.size() + 1);
      if (first && !link.done) ++to_do;
      absl::StrAppendFormat(&runs, "  %s #%-3d %-6s", Name(link.run.stage),
                            number->second,
                            link.done ? "done"
                            : first   ? "to do"
                                      : "shared");
    }
    out << absl::StripTrailingAsciiWhitespace(runs) << "\n";
  }
  out << absl::StrFormat(
      "\n%s at %s scale: %d cells, %d distinct runs, %d to do.\n",
      experiment.name, selection.scale, plan.cells.size(), numbers.size(),
      to_do);
  for (const auto& [name, pack] : plan.packs) {
    if (!pack.ok()) out << pack.status().message() << "\n";
  }
  return absl::OkStatus();
}

}  // namespace fsl
