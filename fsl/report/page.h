#ifndef FSL_REPORT_PAGE_H_
#define FSL_REPORT_PAGE_H_

#include <filesystem>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/analysis/measured_table.h"

namespace fsl {

// One HTML file that needs no other and has no script: the tables with their
// verdicts, figures and learning curves, and behind each cell its runs.
absl::StatusOr<std::string> HtmlPage(const Tracker& tracker,
                                     std::span<const MeasuredTable> tables,
                                     const std::filesystem::path& gnuplot);

}  // namespace fsl

#endif  // FSL_REPORT_PAGE_H_
