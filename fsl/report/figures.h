#ifndef FSL_REPORT_FIGURES_H_
#define FSL_REPORT_FIGURES_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/analysis/measured_table.h"
#include "fsl/report/gnuplot.h"

namespace fsl {

struct Plotter {
  std::filesystem::path gnuplot;
  std::filesystem::path folder;
};

// Without panels if there is nothing to show.
absl::StatusOr<Sheet> FigureSheet(const Tracker& tracker,
                                  const MeasuredTable& table,
                                  const Figure& figure);

// A panel for each distinct training behind the table, with every seed's loss
// and validation accuracy.
absl::StatusOr<Sheet> CurvesSheet(const Tracker& tracker,
                                  const MeasuredTable& table);

// Draws the figures of a table's chosen rows, each as SVG and PDF, and gives
// the files. A figure with nothing to show is left out.
absl::StatusOr<std::vector<std::filesystem::path>> DrawFigures(
    const Tracker& tracker, const MeasuredTable& whole, const Plotter& plotter);

}  // namespace fsl

#endif  // FSL_REPORT_FIGURES_H_
