#ifndef FSL_REPORT_REPORT_H_
#define FSL_REPORT_REPORT_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/analysis/measured_table.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

enum class ReportFormat : uint8_t {
  kMarkdown,
  kLatex,  // a whole document
  kLatexTables,
  kCsv,
  kClaimsCsv,
  kHtml
};

// Whatever is empty leaves nothing out.
struct ReportRequest {
  std::vector<std::string> experiments;
  std::string scale, only;
  ReportFormat format = ReportFormat::kMarkdown;
  std::filesystem::path gnuplot;  // for HTML
  std::string figure_file;        // for Markdown: where the overview's is drawn
};

// A table for each scale, variant and data set of each experiment.
absl::StatusOr<std::vector<MeasuredTable>> MeasureTables(
    const Tracker& tracker, const ReportRequest& request);

absl::StatusOr<std::string> Report(const Tracker& tracker,
                                   const ReportRequest& request);

}  // namespace fsl

#endif  // FSL_REPORT_REPORT_H_
