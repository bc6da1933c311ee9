#include "fsl/runner/experiment.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/report/figures.h"
#include "fsl/report/markdown.h"
#include "fsl/report/table_document.h"
#include "fsl/runner/stages.h"

namespace fsl {
namespace {

absl::Status Report(const Tracker& tracker, const TableSelection& shown,
                    const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const MeasuredTable table, MeasureTable(tracker, shown));
  FSL_ASSIGN_OR_RETURN(const Document document, TableDocument(table));
  out << Markdown(document) << std::flush;
  FSL_ASSIGN_OR_RETURN(
      const auto files,
      DrawFigures(tracker, table, {workspace.gnuplot, workspace.figures()}));
  if (!files.empty()) out << "\nFigures:\n\n";
  for (const std::filesystem::path& file : files)
    out << "    " << file.string() << "\n";
  return absl::OkStatus();
}

}  // namespace

absl::Status RunExperiments(std::span<const Experiment> experiments,
                            const Selection& selection,
                            const Workspace& workspace, std::ostream& out) {
  FSL_ASSIGN_OR_RETURN(const auto cells,
                       OpenCells(experiments, selection, workspace));
  return RunCells(experiments, cells, selection, workspace, out);
}

absl::Status RunCells(std::span<const Experiment> experiments,
                      std::span<const OpenCell> cells,
                      const Selection& selection, const Workspace& workspace,
                      std::ostream& out) {
  FSL_RETURN_IF_ERROR(CheckSomeHaveData(cells));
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
      std::string label = absl::StrFormat(
          "[%d/%d] %s%s", ++started, cells.size(),
          experiments.size() > 1 ? experiment.name + ", " : "", cell.Label());
      if (selection.seeds.size() > 1)
        absl::StrAppend(&label, ", seed ", cell.config.train().seed());
      Chain chain;
      if (cell.inputs.ok()) {
        FSL_ASSIGN_OR_RETURN(chain, runner.RunAll(*cell.inputs, label));
      }
      const CellRecord record = RecordOf(cell, chain);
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
