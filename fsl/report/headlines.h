// Figures that a page quotes, kept equal to a database.

#ifndef FSL_REPORT_HEADLINES_H_
#define FSL_REPORT_HEADLINES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fsl/report/gnuplot.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

struct FilledPage {
  std::string text;
  Sheet figure;  // of the findings' gains; may have no panels
};

// Rewrites each block of a Markdown page, from a comment that starts with
// "fsl query" or "fsl findings" to the comment "end". docs/reports.md has their
// forms.
absl::StatusOr<FilledPage> FillPage(const Tracker& tracker,
                                    std::string_view page);

}  // namespace fsl

#endif  // FSL_REPORT_HEADLINES_H_
