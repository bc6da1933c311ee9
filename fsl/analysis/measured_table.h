// A table's figures, gathered from the database and ready for any format.

#ifndef FSL_ANALYSIS_MEASURED_TABLE_H_
#define FSL_ANALYSIS_MEASURED_TABLE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/analysis/lineage.h"
#include "fsl/analysis/trials.h"
#include "fsl/proto/table.pb.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/statistics.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

struct TableSelection {
  std::string experiment, scale, variant;
  // Of the data sets in use; empty when the data is missing.
  std::vector<std::string> data_fingerprints;
  int numerics_version = 0;
  std::vector<int64_t> seeds;
  // Keeps the rows in which some "row / column" label contains this.
  std::string only;
};

// One metric of one cell, over its finished seeds.
struct Measurement {
  std::string unit;
  // Each episode's value is averaged over the seeds, so the interval covers the
  // choice of episodes alone.
  Estimate estimate = {};
  std::vector<double> by_episode;
  double seed_deviation = 0;  // of the seeds' means; NaN for one seed
};

// Holds one data fingerprint and one recipe, from one set of starting weights.
struct MeasuredCell {
  int FailedSeeds() const;
  bool MayHaveSeenTestClasses() const;
  bool IsTransductive() const;
  // Of the seeds that were tried; empty if none was.
  std::string Backbone() const;

  std::map<std::string, Measurement> metrics;
  // Each seed that has a record is in one of these three, in order.
  std::vector<CellRecord> done;
  std::vector<CellRecord> unfinished;  // failed or missing
  std::vector<CellRecord> left_out;    // stale, or with other data
  std::vector<Result> results;         // one for each of `done`
  std::vector<TrialResult> trials;     // that chose its open constants
};

struct MeasuredRow {
  bool IsImported() const;
  // With the backbone that ran.
  std::string LabelAsRun() const;
  // Null if the paper gives no figure there.
  const Table::Entry* Published(const std::string& column) const;

  Table::Row definition;
  std::vector<MeasuredCell> cells;  // by column; all blank in a quoted row
};

struct MeasuredTable {
  TableSelection selection;
  Table definition;
  // The table's own, then any imported ones.
  std::vector<MeasuredRow> rows;
  // At demo scale, or with generated images at any scale.
  bool demo = false;
};

// All rows, whatever the selection's `only` says.
absl::StatusOr<MeasuredTable> MeasureTable(const Tracker& tracker,
                                           const TableSelection& selection);

// The rows that `only` keeps; an error if none.
absl::StatusOr<MeasuredTable> ChosenRows(MeasuredTable table);

// What the database holds of an experiment, as selections that mix no scales,
// variants or numerics versions, and have one data set for each benchmark.
absl::StatusOr<std::vector<TableSelection>> StoredSelections(
    const Tracker& tracker, const std::string& experiment);

// The benchmark of a column's published figures.
const std::string& BenchmarkOf(const Table& table, const Table::Column& column);

}  // namespace fsl

#endif  // FSL_ANALYSIS_MEASURED_TABLE_H_
