#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/report/latex.h"

namespace fsl {
namespace {

// A column that has figures.
struct PastedColumn {
  const Measurement* Of(const MeasuredRow& row) const {
    const auto& metrics = row.cells[place].metrics;
    const auto found = metrics.find(definition.metric());
    return found == metrics.end() ? nullptr : &found->second;
  }

  int place;
  const Table::Column& definition;
  double best = -std::numeric_limits<double>::infinity();
};

// Higher is better, and figures that print alike are equal.
double Merit(const Measurement& figure) {
  return std::round(100 * figure.estimate.mean) *
         (figure.unit == "percent" ? 1 : -1);
}

std::string PastedEntry(const MeasuredRow& row, const PastedColumn& column) {
  const MeasuredCell& cell = row.cells[column.place];
  const Measurement* figure = column.Of(row);
  if (figure == nullptr) return cell.FailedSeeds() > 0 ? "failed" : "--";
  const std::string mean = absl::StrFormat("%.2f", figure->estimate.mean);
  return absl::StrCat(
      Merit(*figure) == column.best ? "\\textbf{" + mean + "}" : mean,
      absl::StrFormat(R"( $\pm$ %.2f)", figure->estimate.ci95),
      cell.MayHaveSeenTestClasses() ? R"($^\dagger$)" : "",
      cell.IsTransductive() ? R"($^\ddagger$)" : "",
      cell.FailedSeeds() > 0 ? R"($^\ast$)" : "");
}

std::string PastedCaption(const MeasuredTable& table, const std::string& body) {
  const TableSelection& selection = table.selection;
  std::set<std::string> data;
  std::set<size_t> seeds;
  for (const MeasuredRow& row : table.rows) {
    for (const MeasuredCell& cell : row.cells) {
      if (cell.done.empty()) continue;
      data.insert(cell.done[0].dataset);
      seeds.insert(cell.done.size());
    }
  }
  std::string caption = EscapeLatex(absl::StrCat(
      table.definition.title().empty() ? selection.experiment
                                       : table.definition.title(),
      ". ", table.definition.quantity(), ", mean ± 95% interval over ",
      table.definition.samples(), ". Data: ", absl::StrJoin(data, ", "),
      "; scale: ", selection.scale,
      selection.variant.empty() ? "" : "; variant: ", selection.variant,
      "; training seeds averaged: ", absl::StrJoin(seeds, " or "), ".",
      table.demo ? " These demo figures say nothing about a method." : ""));
  for (const auto& [sign, meaning] :
       {std::pair(R"($^\dagger$)", "May have seen the test classes."),
        {R"($^\ddagger$)", "Transductive."},
        {R"($^\ast$)", "Without its failed seeds."}}) {
    if (body.find(sign) != body.npos)
      absl::StrAppend(&caption, " ", sign, meaning);
  }
  return caption;
}

}  // namespace

std::string LatexTable(const MeasuredTable& table) {
  std::vector<PastedColumn> columns;
  std::string header = "Method";
  for (int i = 0; i < table.definition.column_size(); ++i) {
    PastedColumn column{i, table.definition.column(i)};
    for (const MeasuredRow& row : table.rows) {
      if (const Measurement* figure = column.Of(row))
        column.best = std::max(column.best, Merit(*figure));
    }
    if (std::isinf(column.best)) continue;
    columns.push_back(column);
    header += " & " + EscapeLatex(column.definition.label());
  }
  if (columns.empty()) return "";
  std::string body;
  const std::string* section = nullptr;
  for (const MeasuredRow& row : table.rows) {
    std::vector<std::string> entries;
    entries.reserve(columns.size());
    for (const PastedColumn& column : columns)
      entries.push_back(PastedEntry(row, column));
    if (std::ranges::count(entries, "--") == std::ssize(entries)) continue;
    if (section == nullptr || *section != row.definition.section())
      body += "\\midrule\n";
    section = &row.definition.section();
    absl::StrAppend(&body, EscapeLatex(row.LabelAsRun()), " & ",
                    absl::StrJoin(entries, " & "), " \\\\\n");
  }
  return absl::StrCat(
      "% Needs "
      "\\usepackage{booktabs}.\n\\begin{table}\n\\centering\n\\caption{",
      PastedCaption(table, body), "}\n\\begin{tabular}{l",
      std::string(columns.size(), 'r'), "}\n\\toprule\n", header, " \\\\\n",
      body, "\\bottomrule\n\\end{tabular}\n\\end{table}\n");
}

}  // namespace fsl
