// A table's figures, gathered from the database and ready for any format.

#ifndef FSL_REPORT_MEASURED_TABLE_H_
#define FSL_REPORT_MEASURED_TABLE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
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

// Holds one data fingerprint only: that of its latest record.
struct MeasuredCell {
  std::map<std::string, Measurement> metrics;
  // Each seed that has a record is in one of these three.
  std::vector<CellRecord> done;
  std::vector<CellRecord> unfinished;  // failed or missing
  // Done, but on other data or with other episodes or metrics than `done`.
  std::vector<CellRecord> left_out;
};

struct MeasuredRow {
  Table::Row definition;
  std::vector<MeasuredCell> cells;  // by column; all blank in a quoted row
  std::vector<std::string> starts;  // the pre-trainings behind it, in words
};

struct MeasuredTable {
  Table definition;
  std::vector<MeasuredRow> rows;
  std::vector<std::string> departures;  // of the runs behind it, each once
};

absl::StatusOr<MeasuredTable> MeasureTable(const Tracker& tracker,
                                           const TableSelection& selection);

}  // namespace fsl

#endif  // FSL_REPORT_MEASURED_TABLE_H_
