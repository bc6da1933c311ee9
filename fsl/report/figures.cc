#include "fsl/report/figures.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "fsl/base/cell_label.h"
#include "fsl/base/status.h"
#include "fsl/report/panels.h"

namespace fsl {
namespace {

std::vector<Shown> ChosenCells(const MeasuredTable& table,
                               const std::string& only) {
  std::vector<Shown> cells;
  for (int r = 0; r < std::ssize(table.rows); ++r) {
    const MeasuredRow& row = table.rows[r];
    for (int c = 0; c < table.definition.column_size(); ++c) {
      const Table::Column& column = table.definition.column(c);
      if (row.cells[c].done.empty() ||
          !IsChosen(row.definition.label(), column.label(), only))
        continue;
      cells.push_back({row.LabelAsRun(), r, column, row.cells[c]});
    }
  }
  return cells;
}

absl::Status AddPanel(const Tracker& tracker, Figure::Kind kind,
                      const Figure::Panel& panel, std::span<const Shown> cells,
                      Sheet& sheet) {
  switch (kind) {
    case Figure::BY_COLUMN:
      return AddByColumn(panel, cells, sheet);
    case Figure::BY_ROW:
      return AddByRow(panel, cells, sheet);
    case Figure::BY_TASK:
      return AddByTask(panel, cells, sheet);
    case Figure::BY_EPOCH:
      return AddByEpoch(tracker, panel, cells, sheet);
    case Figure::GRAD_CAM:
      return AddGradCam(tracker, cells, sheet);
    case Figure::TSNE:
      return AddTsne(tracker, cells, sheet);
  }
  return absl::OkStatus();
}

std::string FileName(const Figure& figure, const TableSelection& selection) {
  std::string name =
      absl::StrCat(selection.experiment, figure.name().empty() ? "" : "_",
                   figure.name(), "_", selection.scale);
  for (char& c : name) {
    if (!absl::ascii_isalnum(c) && c != '-') c = '_';
  }
  return name;
}

}  // namespace

absl::StatusOr<Sheet> FigureSheet(const Tracker& tracker,
                                  const MeasuredTable& table,
                                  const Figure& figure) {
  const TableSelection& selection = table.selection;
  Sheet sheet{.title = figure.title(), .across = figure.panels_across()};
  const bool one_run = figure.kind() >= Figure::BY_EPOCH;
  std::set<std::string> datasets, backbones, marked, transductive;
  std::set<int64_t> seeds;
  for (const Figure::Panel& panel : figure.panel()) {
    const std::vector<Shown> cells = ChosenCells(table, panel.only());
    if (cells.empty()) continue;
    FSL_RETURN_IF_ERROR(AddPanel(tracker, figure.kind(), panel, cells, sheet));
    for (const Shown& shown : cells) {
      datasets.insert(shown.run().dataset);
      if (!shown.run().backbone.empty()) backbones.insert(shown.run().backbone);
      if (shown.cell.MayHaveSeenTestClasses()) marked.insert(shown.row);
      if (shown.cell.IsTransductive()) transductive.insert(shown.row);
      for (const CellRecord& record : shown.cell.done)
        seeds.insert(one_run ? shown.run().seed : record.seed);
    }
  }
  sheet.caption = absl::StrCat(
      table.demo ? "Demo, not the paper's experiment"
                 : "Measured at " + selection.scale + " scale",
      ". Data: ", absl::StrJoin(datasets, ", "),
      ". Backbone: ", absl::StrJoin(backbones, ", "), ". Training seed",
      seeds.size() > 1 ? "s " : " ", absl::StrJoin(seeds, ", "),
      selection.variant.empty() ? "" : ". With --set", ". ", sheet.caption);
  if (!marked.empty())
    absl::StrAppend(&sheet.caption, " ", absl::StrJoin(marked, ", "), " ",
                    kSeenMark, ".");
  if (!transductive.empty())
    absl::StrAppend(&sheet.caption,
                    " Transductive: ", absl::StrJoin(transductive, ", "), ".");
  return sheet;
}

absl::StatusOr<std::vector<std::filesystem::path>> DrawFigures(
    const Tracker& tracker, const MeasuredTable& whole,
    const Plotter& plotter) {
  FSL_ASSIGN_OR_RETURN(const MeasuredTable table, ChosenRows(whole));
  std::vector<std::filesystem::path> files;
  for (const Figure& figure : table.definition.figure()) {
    FSL_ASSIGN_OR_RETURN(const Sheet sheet,
                         FigureSheet(tracker, table, figure));
    if (sheet.panels.empty()) continue;
    for (const char* extension : {".svg", ".pdf"}) {
      files.push_back(plotter.folder /
                      (FileName(figure, table.selection) + extension));
      FSL_RETURN_IF_ERROR(DrawSheet(plotter.gnuplot, sheet, files.back()));
    }
  }
  return files;
}

}  // namespace fsl
