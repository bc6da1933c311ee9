#include "fsl/report/table_figures.h"

#include <algorithm>
#include <map>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_format.h"
#include "fsl/base/hash.h"

namespace fsl {
namespace {

std::string ValueText(const MeasuredCell& cell, const std::string& metric) {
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

// Of a seed, without its pre-training.
std::string Seconds(const MeasuredCell& cell) {
  if (cell.results.empty()) return "";
  const auto mean = [&](Stage stage) {
    double total = 0;
    for (const Result& result : cell.results) {
      if (const RunRecord* run = FindStage(result.lineage, stage))
        total += run->seconds;
    }
    return total / std::ssize(cell.results);
  };
  return absl::StrFormat("%.1f, %.1f", mean(Stage::kTrain), mean(Stage::kEval));
}

std::string Headline(const MeasuredCell& cell, const std::string& metric,
                     Mark kind) {
  if (!cell.done.empty())
    return cell.metrics.contains(metric) ? ValueText(cell, metric)
                                         : "no " + metric;
  if (kind == Mark::kMissing && cell.unfinished.empty())
    return cell.left_out.empty() ? "not run" : "stale";
  return std::string(Name(kind));
}

std::string Published(const Table::Entry* entry) {
  if (entry == nullptr) return "-";
  if (!entry->has_published_ci95())
    return absl::StrFormat("%.2f", entry->published());
  return absl::StrFormat("%.2f ± %.2f", entry->published(),
                         entry->published_ci95());
}

// The measured figure less the published one, where they can be compared.
std::string Gap(const MeasuredTable& table, const MeasuredRow& row, int i) {
  const Table::Column& column = table.definition.column(i);
  const MeasuredCell& cell = row.cells[i];
  const Table::Entry* entry = row.Published(column.label());
  if (table.selection.scale != "paper" || entry == nullptr ||
      !cell.metrics.contains(column.metric()) ||
      cell.done[0].benchmark != BenchmarkOf(table.definition, column))
    return "";
  return absl::StrFormat(
      "%+.2f",
      cell.metrics.at(column.metric()).estimate.mean - entry->published());
}

void AddRow(const MeasuredTable& table, const MeasuredRow& row,
            std::vector<Line>& lines) {
  const int columns = table.definition.column_size();
  const auto own = [&](int i) { return table.definition.column(i).metric(); };
  Line& line = lines.emplace_back(1, Entry{row.LabelAsRun()});
  std::map<std::string, std::string> further_units;
  for (int i = 0; i < columns; ++i) {
    const Mark kind = KindOfCell(table, row, i);
    line.push_back({Headline(row.cells[i], own(i), kind), kind,
                    CellAnchor(table, row, i)});
    line.push_back(
        {Published(row.Published(table.definition.column(i).label())),
         Mark::kPublished});
    for (const auto& [metric, measurement] : row.cells[i].metrics) {
      if (metric != own(i)) further_units[metric] = measurement.unit;
    }
  }
  // Adds a line below the row's own, unless it would be blank.
  const auto detail = [&](const std::string& label,
                          absl::FunctionRef<std::string(int)> text,
                          std::optional<Mark> mark = std::nullopt) {
    Line more = {{kDetail + label}};
    for (int i = 0; i < columns; ++i) {
      more.insert(more.end(),
                  {{text(i), mark.value_or(KindOfCell(table, row, i))}, {}});
    }
    if (!IsBlankDetail(more)) lines.push_back(std::move(more));
  };
  detail(kSeenMark, [&](int i) {
    return row.cells[i].MayHaveSeenTestClasses() ? "yes" : "";
  });
  detail("transductive",
         [&](int i) { return row.cells[i].IsTransductive() ? "yes" : ""; });
  if (table.definition.shows_cost())
    detail("seconds to train, to test",
           [&](int i) { return Seconds(row.cells[i]); });
  const bool several_seeds = table.selection.seeds.size() > 1;
  if (several_seeds)
    detail("over seeds", [&](int i) { return Spread(row.cells[i], own(i)); });
  detail("less published", [&](int i) { return Gap(table, row, i); });
  for (const auto& [metric, unit] : further_units) {
    detail(unit == "percent" ? metric : absl::StrCat(metric, " (", unit, ")"),
           [&](int i) {
             return metric == own(i) ? "" : ValueText(row.cells[i], metric);
           });
  }
  const auto failures = [&](int i) {
    const MeasuredCell& cell = row.cells[i];
    if (cell.done.empty() || cell.FailedSeeds() == 0) return std::string();
    return absl::StrCat(cell.FailedSeeds(), " failed");
  };
  detail("other seeds", failures, Mark::kFailed);
}

}  // namespace

Tabular TableFigures(const MeasuredTable& table) {
  Tabular figures{.header = {{"Method"}}, .group = 2};
  for (const Table::Column& column : table.definition.column()) {
    figures.header.push_back(
        {column.label() + (table.demo ? " demo" : " measured")});
    figures.header.push_back({"published"});
  }
  for (const MeasuredRow& row : table.rows) {
    if (figures.sections.empty() ||
        figures.sections.back().title != row.definition.section())
      figures.sections.push_back({row.definition.section()});
    AddRow(table, row, figures.sections.back().lines);
  }
  return figures;
}

Mark KindOfCell(const MeasuredTable& table, const MeasuredRow& row,
                int column) {
  const MeasuredCell& cell = row.cells[column];
  if (!row.definition.has_layer()) return Mark::kQuoted;
  if (cell.done.empty())
    return cell.FailedSeeds() > 0 ? Mark::kFailed : Mark::kMissing;
  if (row.IsImported()) return Mark::kImported;
  return table.demo ? Mark::kDemo : Mark::kMeasured;
}

std::string CellAnchor(const MeasuredTable& table, const MeasuredRow& row,
                       int column) {
  const MeasuredCell& cell = row.cells[column];
  if (cell.done.empty() && cell.unfinished.empty()) return "";
  const TableSelection& selection = table.selection;
  Hasher id;
  id.Add(selection.experiment).Add(selection.scale).Add(selection.variant);
  id.Add(absl::StrCat(selection.numerics_version));
  for (const std::string& fingerprint : selection.data_fingerprints)
    id.Add(fingerprint);
  id.Add(row.definition.label()).Add(table.definition.column(column).label());
  return "cell-" + id.Hex().substr(0, 12);
}

}  // namespace fsl
