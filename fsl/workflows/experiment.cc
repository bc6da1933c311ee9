#include "fsl/workflows/experiment.h"

#include <algorithm>
#include <thread>

#include "absl/strings/str_format.h"
#include "fsl/base/log.h"
#include "fsl/base/process.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/plan/stages.h"
#include "fsl/report/figures.h"
#include "fsl/report/table_document.h"
#include "fsl/run/tuning.h"

namespace fsl {

absl::Status RunExperiments(std::span<const Experiment> experiments,
                            const Selection& selection,
                            const Workspace& workspace, const Viewer& view) {
  FSL_ASSIGN_OR_RETURN(const auto cells,
                       OpenCells(experiments, selection, workspace));
  FSL_RETURN_IF_ERROR(CheckSomeHaveData(cells));
  for (const Experiment& experiment : experiments) {
    if (experiment.table.figure().empty() ||
        std::filesystem::exists(workspace.gnuplot))
      continue;
    return InputError(
        experiment.name,
        " has figures, and this program finds no gnuplot to draw them. "
        "Build it on this machine, or use a bundle.");
  }
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  FSL_RETURN_IF_ERROR(SaveTables(experiments, selection, workspace, tracker));
  std::vector<std::unique_ptr<Helper>> helpers;
  for (const auto& command : workspace.helpers) {
    FSL_ASSIGN_OR_RETURN(helpers.emplace_back(), Helper::Start(command));
  }
  CellRunner runner(workspace, tracker);
  FSL_RETURN_IF_ERROR(runner.Expect(cells));
  for (const Experiment& experiment : experiments) {
    if (std::ranges::count(cells, experiment.name, &Cell::experiment) == 0)
      continue;
    TableSelection shown{
        .experiment = experiment.name,
        .scale = selection.scale,
        .variant = ToOneLine(selection.overrides),
        .numerics_version = kNumericsVersion,
        .seeds = {selection.seeds.begin(), selection.seeds.end()},
        .only = selection.only};
    FSL_RETURN_IF_ERROR(runner.Run(cells, shown));
    if (view) FSL_RETURN_IF_ERROR(ShowTable(tracker, shown, workspace, view));
  }
  return view ? runner.Outcome() : absl::OkStatus();
}

absl::Status CellRunner::Expect(std::span<const OpenCell> cells) {
  for (const OpenCell& cell : cells) {
    ++expected_;
    tables_.insert(cell.experiment);
  }
  FSL_ASSIGN_OR_RETURN(const auto work,
                       WithTrials(cells, &tracker_, workspace_));
  for (const OpenCell& cell : work) {
    if (cell.inputs.ok()) FSL_RETURN_IF_ERROR(runner_.Expect(*cell.inputs));
  }
  return absl::OkStatus();
}

absl::Status CellRunner::Run(std::span<const OpenCell> cells,
                             TableSelection& shown) {
  std::vector<std::pair<const OpenCell*, std::string>> left;  // with labels
  for (const OpenCell& cell : cells) {
    if (cell.experiment != shown.experiment) continue;
    std::string label = absl::StrFormat(
        "[%d/%d] %s%s", ++started_, expected_,
        tables_.size() > 1 ? cell.experiment + ", " : "", cell.LabelAsRun());
    if (shown.seeds.size() > 1)
      absl::StrAppend(&label, ", seed ", cell.config.train().seed());
    left.emplace_back(&cell, label);
  }
  // A cell that another process has in hand comes round again.
  for (int idle = 0; !left.empty(); ++idle) {
    if (idle > 0) FSL_RETURN_IF_ERROR(Rest(idle, left[0].second));
    for (const auto& [cell, label] : std::exchange(left, {})) {
      FSL_ASSIGN_OR_RETURN(const auto record, RunCell(*cell, label));
      if (!record) {
        left.emplace_back(cell, label);
        continue;
      }
      idle = 0;
      if (cell->inputs.ok())
        shown.data_fingerprints.push_back(record->data_fingerprint);
      if (record->status == CellStatus::kFailed) ++failed_;
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<CellRecord>> CellRunner::RunCell(
    OpenCell cell, const std::string& label) {
  std::vector<TrialRecord> trials;
  std::string search;
  if (cell.inputs.ok() && !cell.open.empty()) {
    const auto run = [&](const Cell& trial) -> absl::StatusOr<Chain> {
      FSL_ASSIGN_OR_RETURN(const Inputs inputs,
                           OpenInputs(trial.config, workspace_.data_dir));
      return runner_.RunAll(inputs,
                            label + trial.column.substr(cell.column.size()),
                            /*waits=*/false);
    };
    FSL_ASSIGN_OR_RETURN(const Tuning tuning, Tune(cell, &tracker_, run));
    if (!tuning.settled) return std::nullopt;
    FSL_ASSIGN_OR_RETURN(const Inputs inputs,
                         OpenInputs(tuning.cell.config, workspace_.data_dir));
    search = RecordOf(cell, {}).recipe + ":";
    cell = {tuning.cell, inputs};
    trials = tuning.trials;
  }
  Chain chain;
  if (cell.inputs.ok()) {
    FSL_ASSIGN_OR_RETURN(chain,
                         runner_.RunAll(*cell.inputs, label, /*waits=*/false));
    if (chain.runs.empty()) return std::nullopt;
  }
  CellRecord record = RecordOf(cell, chain);
  record.recipe.insert(0, search);
  FSL_RETURN_IF_ERROR(tracker_.SaveCell(record, trials));
  return record;
}

absl::Status CellRunner::Rest(int round, const std::string& label) const {
  if (round == 5) Inform(label + ": waiting for another process");
  std::this_thread::sleep_for(std::min(round, 10) *
                              std::chrono::milliseconds(100));
  return workspace_.CheckNotStopped();
}

absl::Status CellRunner::Outcome() const {
  if (failed_ == 0) return absl::OkStatus();
  return absl::AbortedError(
      absl::StrCat(failed_, " of ", expected_,
                   " cells failed; the notes under the table say why."));
}

absl::Status ShowTable(const Tracker& tracker, const TableSelection& shown,
                       const Workspace& workspace, const Viewer& view) {
  FSL_ASSIGN_OR_RETURN(const MeasuredTable table, MeasureTable(tracker, shown));
  const auto drawn =
      DrawFigures(tracker, table, {workspace.gnuplot, workspace.figures()});
  FSL_ASSIGN_OR_RETURN(
      const Document document,
      ClosingDocument(table,
                      drawn.value_or(std::vector<std::filesystem::path>())));
  view(document);
  return drawn.status();
}

}  // namespace fsl
