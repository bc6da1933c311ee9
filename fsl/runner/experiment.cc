#include "fsl/runner/experiment.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/report/figures.h"
#include "fsl/report/table_text.h"
#include "fsl/runner/stages.h"

namespace fsl {
namespace {

// Fills in the data, the runs and the status.
absl::Status RunCell(const OpenCell& cell, const std::string& label,
                     Runner& runner, CellRecord& record) {
  if (!cell.inputs.ok()) {
    record.status = CellStatus::kMissing;
    record.message = cell.inputs.status().message();
    return absl::OkStatus();
  }
  const auto both = [&](std::string PackInfo::* field) {
    return JoinIfTwoDatasets(cell.config, cell.inputs->train.info().*field,
                             cell.inputs->test.info().*field);
  };
  record.data_fingerprint = both(&PackInfo::fingerprint);
  record.benchmark = both(&PackInfo::benchmark);
  FSL_ASSIGN_OR_RETURN(const Chain chain, runner.RunAll(*cell.inputs, label));
  for (const RunRecord& run : chain.runs) {
    (run.stage == Stage::kPretrain ? record.pretrain_id
     : run.stage == Stage::kTrain  ? record.train_id
                                   : record.eval_id) = run.id;
  }
  record.status = chain.failure.ok() ? CellStatus::kDone : CellStatus::kFailed;
  record.message = chain.failure.message();
  return absl::OkStatus();
}

absl::Status Report(const Tracker& tracker, const TableSelection& shown,
                    const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const std::string text, TableText(tracker, shown));
  out << text << std::flush;
  FSL_ASSIGN_OR_RETURN(
      const auto files,
      DrawFigures(tracker, shown, {workspace.gnuplot, workspace.figures()}));
  if (!files.empty()) out << "\nFigures:\n\n";
  for (const std::filesystem::path& file : files)
    out << "    " << file.string() << "\n";
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<OpenCell>> OpenCells(
    std::span<const Experiment> experiments, const Selection& selection,
    const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(const auto planned, PlanCells(experiments, selection));
  std::vector<OpenCell> cells;
  for (const Cell& cell : planned) {
    cells.push_back({cell, OpenInputs(cell.config, workspace.data_dir)});
    const absl::Status& status = cells.back().inputs.status();
    if (status.ok() || absl::IsNotFound(status)) continue;
    return absl::Status(
        status.code(),
        absl::StrCat(cell.experiment, ", ", cell.Label(), ": ",
                     status.message(),
                     " --set changes fields, and --only chooses cells."));
  }
  return cells;
}

absl::Status RunExperiments(std::span<const Experiment> experiments,
                            const Selection& selection,
                            const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const auto cells,
                       OpenCells(experiments, selection, workspace));
  if (std::ranges::none_of(
          cells, [](const OpenCell& cell) { return cell.inputs.ok(); })) {
    return cells[0].inputs.status();
  }
  for (const Experiment& experiment : experiments) {
    if (experiment.table.figure().empty() ||
        std::filesystem::exists(workspace.gnuplot))
      continue;
    return InputError(
        experiment.name,
        " has figures, and this program finds no gnuplot to draw them. "
        "Build it on this machine, with `draws = True` in its BUILD line.");
  }
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  Runner runner(workspace, tracker);
  for (const OpenCell& cell : cells) {
    if (cell.inputs.ok()) FSL_RETURN_IF_ERROR(runner.Expect(*cell.inputs));
  }

  int started = 0, failed = 0;
  for (const Experiment& experiment : experiments) {
    if (std::ranges::count(cells, experiment.name, &Cell::experiment) == 0)
      continue;
    FSL_RETURN_IF_ERROR(tracker.SaveTable(experiment.name, experiment.table));
    TableSelection shown{
        .experiment = experiment.name,
        .scale = selection.scale,
        .variant = ToOneLine(selection.overrides),
        .numerics_version = kNumericsVersion,
        .seeds = {selection.seeds.begin(), selection.seeds.end()},
        .only = selection.only};
    const bool first = started == 0;
    for (const OpenCell& cell : cells) {
      if (cell.experiment != experiment.name) continue;
      CellRecord record{.experiment = experiment.name,
                        .row_label = cell.row,
                        .column_label = cell.column,
                        .scale = selection.scale,
                        .variant = shown.variant,
                        .dataset = DataName(cell.config),
                        .numerics_version = kNumericsVersion,
                        .seed = cell.config.train().seed()};
      std::string label = absl::StrFormat(
          "[%d/%d] %s%s", ++started, cells.size(),
          experiments.size() > 1 ? experiment.name + ", " : "", cell.Label());
      if (selection.seeds.size() > 1)
        absl::StrAppend(&label, ", seed ", record.seed);
      FSL_RETURN_IF_ERROR(RunCell(cell, label, runner, record));
      FSL_RETURN_IF_ERROR(tracker.SaveCell(record));
      if (cell.inputs.ok())
        shown.data_fingerprints.push_back(record.data_fingerprint);
      if (record.status == CellStatus::kFailed) ++failed;
    }
    if (!first) out << "\n";
    FSL_RETURN_IF_ERROR(Report(tracker, shown, workspace, out));
  }
  if (failed == 0) return absl::OkStatus();
  return absl::AbortedError(
      absl::StrCat(failed, " of ", cells.size(),
                   " cells failed; the notes under the table say why."));
}

}  // namespace fsl
