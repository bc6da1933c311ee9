// Dividing an experiment's cells into tables that can be shown.

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include "fsl/analysis/measured_table.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

using Records = std::vector<CellRecord>;

// One table's data: which benchmarks have a data set, and its fingerprints.
struct Data {
  std::set<std::string> benchmarks;
  std::vector<std::string> fingerprints;
};

// Each fingerprint, in the order of their first use, joins the first table that
// has no data yet for its columns' benchmarks.
std::vector<Data> DivideData(const Table& table, const Records& records) {
  std::vector<std::string> order;
  std::map<std::string, std::set<std::string>> served;
  for (const CellRecord& record : records) {
    const auto column = std::ranges::find(table.column(), record.column_label,
                                          &Table::Column::label);
    if (record.data_fingerprint.empty() || column == table.column().end())
      continue;
    if (!served.contains(record.data_fingerprint))
      order.push_back(record.data_fingerprint);
    // A sweep may rank on one data set, and test on another.
    served[record.data_fingerprint].insert(
        table.sweep() ? column->label() : BenchmarkOf(table, *column));
  }
  std::vector<Data> tables(1);
  for (const std::string& fingerprint : order) {
    std::set<std::string>& benchmarks = served[fingerprint];
    auto free = std::ranges::find_if(tables, [&](const Data& data) {
      return std::ranges::find_first_of(data.benchmarks, benchmarks) ==
             data.benchmarks.end();
    });
    if (free == tables.end()) free = tables.emplace(tables.end());
    free->benchmarks.merge(benchmarks);
    free->fingerprints.push_back(fingerprint);
  }
  return tables;
}

}  // namespace

absl::StatusOr<std::vector<TableSelection>> StoredSelections(
    const Tracker& tracker, const std::string& experiment) {
  FSL_ASSIGN_OR_RETURN(const Table table, tracker.LoadTable(experiment));
  FSL_ASSIGN_OR_RETURN(const Records all, tracker.Cells(experiment));
  // The newest numerics and the largest scale come first.
  std::map<std::tuple<int, bool, std::string, std::string>, Records> groups;
  for (const CellRecord& cell : all) {
    groups[{-cell.numerics_version, cell.scale == "demo", cell.scale,
            table.sweep() ? "" : cell.variant}]
        .push_back(cell);
  }
  std::vector<TableSelection> selections;
  for (const auto& [key, records] : groups) {
    for (const Data& data : DivideData(table, records)) {
      std::set<int64_t> seeds;
      for (const CellRecord& cell : records) {
        if (data.fingerprints.empty() ||
            std::ranges::count(data.fingerprints, cell.data_fingerprint) > 0)
          seeds.insert(cell.seed);
      }
      selections.push_back({.experiment = experiment,
                            .scale = records[0].scale,
                            .variant = std::get<3>(key),
                            .data_fingerprints = data.fingerprints,
                            .numerics_version = records[0].numerics_version,
                            .seeds = {seeds.begin(), seeds.end()}});
    }
  }
  return selections;
}

}  // namespace fsl
