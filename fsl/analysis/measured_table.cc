#include "fsl/analysis/measured_table.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "fsl/base/cell_label.h"
#include "fsl/base/status.h"
#include "fsl/config/backbone_name.h"
#include "fsl/config/meaning.h"
#include "fsl/tracking/identity.h"

namespace fsl {
namespace {

using Records = std::vector<CellRecord>;

bool IsSelected(const CellRecord& cell, const MeasuredTable& table) {
  const TableSelection& selection = table.selection;
  const bool without_data =
      cell.status == CellStatus::kMissing || cell.data_fingerprint.empty();
  return cell.scale == selection.scale &&
         (table.definition.sweep() || cell.variant == selection.variant) &&
         cell.numerics_version == selection.numerics_version &&
         absl::c_contains(selection.seeds, cell.seed) &&
         (without_data ||
          absl::c_contains(selection.data_fingerprints, cell.data_fingerprint));
}

// An earlier fsl may have measured less. A metric counts if every seed has it.
bool CanPool(const Result& a, const Result& b) {
  return std::ranges::all_of(a.metrics, [&](const EpisodeMetric& ours) {
    const EpisodeMetric* theirs = b.Find(ours.name);
    return theirs == nullptr || theirs->values.size() == ours.values.size();
  });
}

Measurement Pool(std::span<const Result> seeds, const EpisodeMetric& first) {
  std::vector<double> by_episode(first.values.size());
  std::vector<double> by_seed;
  for (const Result& seed : seeds) {
    const std::vector<double>& values = seed.Find(first.name)->values;
    by_seed.push_back(MeanWithInterval(values).mean);
    for (size_t i = 0; i < values.size(); ++i) {
      by_episode[i] += values[i] / static_cast<double>(seeds.size());
    }
  }
  return {.unit = first.unit,
          .estimate = MeanWithInterval(by_episode),
          .by_episode = by_episode,
          .seed_deviation = SampleDeviation(by_seed)};
}

// `records` are the cell's own, oldest first.
absl::StatusOr<MeasuredCell> MeasureCell(const Tracker& tracker,
                                         Records records) {
  // That the data was missing somewhere hides no result.
  std::ranges::stable_partition(records, [](const CellRecord& record) {
    return record.status == CellStatus::kMissing;
  });
  MeasuredCell cell;
  std::set<int64_t> seen;
  std::map<int64_t, std::pair<CellRecord, Result>> pooled;
  for (const CellRecord& record : std::views::reverse(records)) {
    if (!seen.insert(record.seed).second) continue;
    if (record.stale || record.status != CellStatus::kDone) {
      (record.stale ? cell.left_out : cell.unfinished).push_back(record);
      continue;
    }
    FSL_ASSIGN_OR_RETURN(const std::optional<RunRecord> run,
                         tracker.FindRun(record.eval_id));
    if (!run || run->status != RunStatus::kDone) continue;
    Result result;
    FSL_ASSIGN_OR_RETURN(result.lineage, tracker.ReadLineage(*run));
    FSL_ASSIGN_OR_RETURN(result.metrics, tracker.EpisodeMetrics(run->id));
    const auto* other = pooled.empty() ? nullptr : &pooled.begin()->second;
    if (other == nullptr ||
        (record.data_fingerprint == other->first.data_fingerprint &&
         record.recipe == other->first.recipe &&
         CanPool(result, other->second))) {
      pooled[record.seed] = {record, std::move(result)};
    } else {
      cell.left_out.push_back(record);
    }
  }
  for (auto& [record, result] : pooled | std::views::values) {
    cell.done.push_back(std::move(record));
    cell.results.push_back(std::move(result));
  }
  for (size_t i = 0; !pooled.empty() && i < cell.results[0].metrics.size();
       ++i) {
    const EpisodeMetric& metric = cell.results[0].metrics[i];
    if (std::ranges::all_of(cell.results, [&](const Result& seed) {
          return seed.Find(metric.name) != nullptr;
        }))
      cell.metrics[metric.name] = Pool(cell.results, metric);
  }
  if (const Records& tried = cell.done.empty() ? cell.unfinished : cell.done;
      !tried.empty()) {
    FSL_ASSIGN_OR_RETURN(cell.trials, ReadTrials(tracker, tried[0]));
  }
  std::ranges::sort(cell.unfinished, {}, &CellRecord::seed);
  std::ranges::sort(cell.left_out, {}, &CellRecord::seed);
  return cell;
}

// Gives a table the rows that have cells, and leaves it only such columns.
void FitToCells(
    const std::map<std::string, std::map<std::string, Records>>& by_label,
    Table& table) {
  std::set<std::string> used;
  for (const auto& [label, columns] : by_label) {
    for (const std::string& column : std::views::keys(columns))
      used.insert(column);
    if (label.ends_with(kImportedSuffix)) continue;
    Table::Row& row = *table.add_row();
    row.set_label(label);
    row.mutable_layer();
  }
  for (const Table::Column& column :
       std::exchange(*table.mutable_column(), {})) {
    if (used.contains(column.label())) *table.add_column() = column;
  }
}

}  // namespace

int MeasuredCell::FailedSeeds() const {
  return std::ranges::count(unfinished, CellStatus::kFailed,
                            &CellRecord::status);
}

bool MeasuredCell::MayHaveSeenTestClasses() const {
  return std::ranges::any_of(results, [](const Result& result) {
    return result.lineage.back().may_have_seen_test_classes;
  });
}

bool MeasuredCell::IsTransductive() const {
  return !results.empty() && fsl::IsTransductive(results[0].lineage.back());
}

std::string MeasuredCell::Backbone() const {
  for (const Records* tried : {&done, &unfinished, &left_out}) {
    if (!tried->empty()) return tried->front().backbone;
  }
  return "";
}

std::string MeasuredRow::LabelAsRun() const {
  std::string label = definition.label();
  for (const MeasuredCell& cell : cells)
    label = fsl::LabelAsRun(label, cell.Backbone());
  return label;
}

bool MeasuredRow::IsImported() const {
  return definition.label().ends_with(kImportedSuffix);
}

const Table::Entry* MeasuredRow::Published(const std::string& column) const {
  for (const Table::Entry& entry : definition.entry()) {
    if (entry.column() == column && entry.has_published()) return &entry;
  }
  return nullptr;
}

absl::StatusOr<MeasuredTable> MeasureTable(const Tracker& tracker,
                                           const TableSelection& selection) {
  MeasuredTable table{.selection = selection,
                      .demo = selection.scale == "demo"};
  FSL_ASSIGN_OR_RETURN(table.definition,
                       tracker.LoadTable(selection.experiment));
  FSL_ASSIGN_OR_RETURN(const Records records,
                       tracker.Cells(selection.experiment));
  std::map<std::string, std::map<std::string, Records>> by_label;
  for (const CellRecord& record : records) {
    if (!IsSelected(record, table)) continue;
    by_label[record.row_label][record.column_label].push_back(record);
    table.demo |= IsDemoDataset(record.dataset);
  }
  if (selection.experiment == kSingleRuns)
    FitToCells(by_label, table.definition);
  for (Table::Row row : table.definition.row()) {
    if (selection.scale == "demo" && !row.in_demo() &&
        !by_label.contains(row.label()))
      row.clear_layer();
    table.rows.push_back({row});
  }
  // A claim may await another program's row.
  for (const Claim& claim : table.definition.claim()) {
    for (const Claim::Comparison& compare : claim.compare()) {
      by_label.try_emplace(compare.row());
      for (const std::string& than : compare.than()) by_label.try_emplace(than);
    }
  }
  for (const std::string& label : by_label | std::views::keys) {
    MeasuredRow row;
    row.definition.set_label(label);
    row.definition.set_section("Scored by other programs");
    row.definition.mutable_layer();
    if (row.IsImported()) table.rows.push_back(row);
  }
  for (MeasuredRow& row : table.rows) {
    for (const Table::Column& column : table.definition.column()) {
      MeasuredCell& cell = row.cells.emplace_back();
      if (!row.definition.has_layer()) continue;
      FSL_ASSIGN_OR_RETURN(
          cell, MeasureCell(tracker,
                            by_label[row.definition.label()][column.label()]));
    }
  }
  return table;
}

absl::StatusOr<MeasuredTable> ChosenRows(MeasuredTable table) {
  const std::string& only = table.selection.only;
  std::erase_if(table.rows, [&](const MeasuredRow& row) {
    return std::ranges::none_of(
        table.definition.column(), [&](const Table::Column& column) {
          return IsChosen(row.definition.label(), column.label(), only);
        });
  });
  if (!table.rows.empty()) return table;
  return InputError(table.selection.experiment,
                    ": no `row / column` label contains '", only,
                    "'; leave out --only to see them all");
}

const std::string& BenchmarkOf(const Table& table,
                               const Table::Column& column) {
  return column.has_benchmark() ? column.benchmark() : table.benchmark();
}

}  // namespace fsl
