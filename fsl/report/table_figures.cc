#include "fsl/report/table_figures.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "fsl/proto/table.pb.h"
#include "fsl/report/markdown.h"
#include "fsl/report/measured_table.h"
#include "fsl/tracking/records.h"

namespace fsl {
namespace {

// The label, then measured and published for each of the table's columns.
using Line = std::vector<std::string>;

struct Section {
  std::string title;
  Grid grid;
};

std::string Value(const MeasuredCell& cell, const std::string& metric) {
  if (!cell.metrics.contains(metric)) return "";
  const auto [mean, ci95] = cell.metrics.at(metric).estimate;
  return absl::StrFormat("%.2f ± %.2f", mean, ci95);
}

std::string Spread(const MeasuredCell& cell, const std::string& metric) {
  if (!cell.metrics.contains(metric)) return "";
  if (cell.done.size() == 1) return "n=1";
  return absl::StrFormat("sd %.2f, n=%d",
                         cell.metrics.at(metric).seed_deviation,
                         cell.done.size());
}

size_t FailedSeeds(const MeasuredCell& cell) {
  return std::ranges::count(cell.unfinished, CellStatus::kFailed,
                            &CellRecord::status);
}

std::string Headline(const MeasuredCell& cell, const std::string& metric) {
  if (!cell.done.empty())
    return cell.metrics.contains(metric) ? Value(cell, metric) : "no " + metric;
  if (FailedSeeds(cell) > 0) return "failed";
  return cell.unfinished.empty() ? "not run" : "missing";
}

std::string Published(const Table::Row& row, const std::string& column) {
  for (const Table::Entry& entry : row.entry()) {
    if (entry.column() != column || !entry.has_published()) continue;
    if (!entry.has_published_ci95()) {
      return absl::StrFormat("%.2f", entry.published());
    }
    return absl::StrFormat("%.2f ± %.2f", entry.published(),
                           entry.published_ci95());
  }
  return "-";
}

// Adds a line below the row's own, unless it would be blank.
void AddDetail(const MeasuredRow& row, const std::string& label,
               absl::FunctionRef<std::string(int column)> text, Grid& grid) {
  Line line = {"  ↳ " + label};
  for (int i = 0; i < std::ssize(row.cells); ++i)
    line.insert(line.end(), {text(i), ""});
  if (!std::all_of(line.begin() + 1, line.end(),
                   [](const std::string& cell) { return cell.empty(); })) {
    grid.push_back(std::move(line));
  }
}

void AddRow(const Table& table, const MeasuredRow& row, bool several_seeds,
            Grid& grid) {
  Line& line = grid.emplace_back(1, row.definition.label());
  const auto own = [&](int i) { return table.column(i).metric(); };
  std::map<std::string, std::string> further_units;
  for (int i = 0; i < table.column_size(); ++i) {
    line.push_back(row.definition.has_layer() ? Headline(row.cells[i], own(i))
                                              : "quoted");
    line.push_back(Published(row.definition, table.column(i).label()));
    for (const auto& [metric, measurement] : row.cells[i].metrics) {
      if (metric != own(i)) further_units[metric] = measurement.unit;
    }
  }
  if (several_seeds)
    AddDetail(
        row, "over seeds", [&](int i) { return Spread(row.cells[i], own(i)); },
        grid);
  for (const auto& [metric, unit] : further_units) {
    const auto add = [&](const std::string& label, auto text) {
      AddDetail(
          row, label,
          [&](int i) {
            return metric == own(i) ? "" : text(row.cells[i], metric);
          },
          grid);
    };
    add(unit == "percent" ? metric : absl::StrCat(metric, " (", unit, ")"),
        Value);
    if (several_seeds) add("over seeds", Spread);
  }
  const auto failures = [&](int i) {
    const MeasuredCell& cell = row.cells[i];
    if (cell.done.empty() || FailedSeeds(cell) == 0) return std::string();
    return absl::StrCat(FailedSeeds(cell), " failed");
  };
  AddDetail(row, "other seeds", failures, grid);
}

// The label and the elements [begin, end).
template <typename T>
std::vector<T> Slice(const std::vector<T>& line, size_t begin, size_t end) {
  std::vector<T> slice = {line.front()};
  slice.insert(slice.end(), line.begin() + begin, line.begin() + end);
  return slice;
}

// Where the page that starts with the pair at `begin` ends.
size_t PageEnd(std::span<const size_t> widths, size_t begin) {
  size_t used = widths.front() + 4;
  size_t end = begin;
  for (; end < widths.size(); end += 2) {
    used += widths[end] + widths[end + 1] + 6;
    if (used > kPageWidth && end > begin) break;
  }
  return end;
}

}  // namespace

std::string TableFigures(const MeasuredTable& table,
                         const TableSelection& selection) {
  Line header = {"Method"};
  for (const Table::Column& column : table.definition.column()) {
    header.push_back(column.label() +
                     (selection.scale == "demo" ? " demo" : " measured"));
    header.emplace_back("published");
  }
  std::vector<Section> sections;
  for (const MeasuredRow& row : table.rows) {
    if (sections.empty() || sections.back().title != row.definition.section()) {
      sections.push_back({row.definition.section(), {header}});
    }
    AddRow(table.definition, row, selection.seeds.size() > 1,
           sections.back().grid);
  }
  Grid all;
  for (const Section& section : sections) {
    all.insert(all.end(), section.grid.begin(), section.grid.end());
  }
  const std::vector<size_t> widths = ColumnWidths(all);

  std::string text;
  for (const auto& [title, grid] : sections) {
    if (!title.empty()) text += "\n### " + EscapeMarkdown(title) + "\n";
    for (size_t begin = 1; begin < widths.size();) {
      const size_t end = PageEnd(widths, begin);
      Grid page;
      for (const Line& line : grid) page.push_back(Slice(line, begin, end));
      text += "\n" + MarkdownTable(page, Slice(widths, begin, end));
      begin = end;
    }
  }
  return text;
}

}  // namespace fsl
