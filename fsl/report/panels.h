// The kinds of figure.proto. Each adds what it can show of `cells` to the
// sheet, which may be nothing, and a caption that says how to read it.

#ifndef FSL_REPORT_PANELS_H_
#define FSL_REPORT_PANELS_H_

#include <algorithm>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "fsl/analysis/measured_table.h"
#include "fsl/report/gnuplot.h"

namespace fsl {

// A cell that has a finished seed.
struct Shown {
  // The lowest seed's, for what cannot be averaged.
  const CellRecord& run() const {
    return *std::ranges::min_element(cell.done, {}, &CellRecord::seed);
  }

  std::string row;  // as it ran
  int row_number;
  const Table::Column& column;
  const MeasuredCell& cell;
};

// In charts.cc.
absl::Status AddByColumn(const Figure::Panel& panel,
                         std::span<const Shown> cells, Sheet& sheet);
absl::Status AddByRow(const Figure::Panel& panel, std::span<const Shown> cells,
                      Sheet& sheet);
absl::Status AddByTask(const Figure::Panel& panel, std::span<const Shown> cells,
                       Sheet& sheet);
absl::Status AddByEpoch(const Tracker& tracker, const Figure::Panel& panel,
                        std::span<const Shown> cells, Sheet& sheet);

// In pictures.cc.
absl::Status AddGradCam(const Tracker& tracker, std::span<const Shown> cells,
                        Sheet& sheet);
absl::Status AddTsne(const Tracker& tracker, std::span<const Shown> cells,
                     Sheet& sheet);

}  // namespace fsl

#endif  // FSL_REPORT_PANELS_H_
