#ifndef FSL_REPORT_FIGURES_H_
#define FSL_REPORT_FIGURES_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/report/measured_table.h"

namespace fsl {

struct Plotter {
  std::filesystem::path gnuplot;
  std::filesystem::path folder;
};

// Draws a table's figures from the database alone, each as SVG and PDF, and
// gives the files. A figure with nothing to show is left out.
absl::StatusOr<std::vector<std::filesystem::path>> DrawFigures(
    const Tracker& tracker, const TableSelection& selection,
    const Plotter& plotter);

}  // namespace fsl

#endif  // FSL_REPORT_FIGURES_H_
