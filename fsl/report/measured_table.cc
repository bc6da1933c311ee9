#include "fsl/report/measured_table.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fsl/base/cell_label.h"
#include "fsl/base/status.h"
#include "fsl/proto/table.pb.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/statistics.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

using SeedResults = std::vector<EpisodeMetric>;

bool IsSelected(const CellRecord& cell, const TableSelection& selection) {
  const bool without_data =
      cell.status == CellStatus::kMissing || cell.data_fingerprint.empty();
  return cell.scale == selection.scale && cell.variant == selection.variant &&
         cell.numerics_version == selection.numerics_version &&
         absl::c_contains(selection.seeds, cell.seed) &&
         (without_data ||
          absl::c_contains(selection.data_fingerprints, cell.data_fingerprint));
}

bool IsShown(const Table& table, const Table::Row& row,
             const std::string& only) {
  return std::ranges::any_of(table.column(), [&](const Table::Column& column) {
    return IsChosen(row.label(), column.label(), only);
  });
}

bool HaveSameShape(const SeedResults& a, const SeedResults& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    return x.name == y.name && x.values.size() == y.values.size();
  });
}

Measurement Pool(std::span<const SeedResults> seeds, size_t metric) {
  const EpisodeMetric& first = seeds.front()[metric];
  std::vector<double> by_episode(first.values.size());
  std::vector<double> by_seed;
  for (const SeedResults& seed : seeds) {
    const std::vector<double>& values = seed[metric].values;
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

absl::StatusOr<MeasuredCell> MeasureCell(const Tracker& tracker,
                                         std::span<const CellRecord> records,
                                         const std::string& row,
                                         const std::string& column) {
  MeasuredCell cell;
  std::set<int64_t> seen;
  std::vector<SeedResults> pooled;
  for (const CellRecord& record : std::views::reverse(records)) {
    if (record.row_label != row || record.column_label != column) continue;
    if (!seen.insert(record.seed).second) continue;
    if (record.status != CellStatus::kDone) {
      cell.unfinished.push_back(record);
      continue;
    }
    FSL_ASSIGN_OR_RETURN(const std::optional<RunRecord> run,
                         tracker.FindRun(record.eval_id));
    if (!run || run->status != RunStatus::kDone) continue;
    FSL_ASSIGN_OR_RETURN(SeedResults results, tracker.EpisodeMetrics(run->id));
    if (pooled.empty() ||
        (record.data_fingerprint == cell.done.front().data_fingerprint &&
         HaveSameShape(results, pooled.front()))) {
      cell.done.push_back(record);
      pooled.push_back(std::move(results));
    } else {
      cell.left_out.push_back(record);
    }
  }
  for (size_t i = 0; !pooled.empty() && i < pooled.front().size(); ++i) {
    cell.metrics[pooled.front()[i].name] = Pool(pooled, i);
  }
  std::ranges::sort(cell.unfinished, {}, &CellRecord::seed);
  std::ranges::sort(cell.left_out, {}, &CellRecord::seed);
  return cell;
}

void AddOnce(const std::string& text, std::vector<std::string>& texts) {
  if (!absl::c_contains(texts, text)) texts.push_back(text);
}

absl::Status AddOrigins(const Tracker& tracker, const CellRecord& cell,
                        std::vector<std::string>& starts,
                        std::vector<std::string>& departures) {
  if (cell.pretrain_id.empty()) AddOnce("random weights", starts);
  for (const std::string& id :
       {cell.pretrain_id, cell.train_id, cell.eval_id}) {
    FSL_ASSIGN_OR_RETURN(const std::optional<RunRecord> run,
                         tracker.FindRun(id));
    if (!run) continue;
    if (id == cell.pretrain_id) AddOnce(run->summary, starts);
    for (const std::string& departure : run->departures)
      AddOnce(departure, departures);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<MeasuredTable> MeasureTable(const Tracker& tracker,
                                           const TableSelection& selection) {
  MeasuredTable table;
  FSL_ASSIGN_OR_RETURN(table.definition,
                       tracker.LoadTable(selection.experiment));
  FSL_ASSIGN_OR_RETURN(std::vector<CellRecord> records,
                       tracker.Cells(selection.experiment));
  std::erase_if(records, [&](const CellRecord& record) {
    return !IsSelected(record, selection);
  });
  for (const Table::Row& row : table.definition.row()) {
    if (!IsShown(table.definition, row, selection.only)) continue;
    std::vector<MeasuredCell> cells;
    std::vector<std::string> starts;
    for (const Table::Column& column : table.definition.column()) {
      MeasuredCell& cell = cells.emplace_back();
      if (!row.has_layer()) continue;
      FSL_ASSIGN_OR_RETURN(
          cell, MeasureCell(tracker, records, row.label(), column.label()));
      for (const CellRecord& record : cell.done) {
        FSL_RETURN_IF_ERROR(
            AddOrigins(tracker, record, starts, table.departures));
      }
    }
    table.rows.push_back({row, std::move(cells), std::move(starts)});
  }
  if (table.rows.empty()) {
    return InputError(selection.experiment,
                      ": no `row / column` label contains '", selection.only,
                      "'; leave out --only to see them all");
  }
  return table;
}

}  // namespace fsl
