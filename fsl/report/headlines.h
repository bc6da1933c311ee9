// Figures that a page quotes, kept equal to a database.

#ifndef FSL_REPORT_HEADLINES_H_
#define FSL_REPORT_HEADLINES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fsl/report/document.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

// Rewrites each block of a Markdown page, from a comment that starts with
// "fsl query" or "fsl findings" to the comment "end". docs/reports.md has their
// forms.
absl::StatusOr<std::string> FillPage(const Tracker& tracker,
                                     const Tabular& claims,
                                     std::string_view page);

}  // namespace fsl

#endif  // FSL_REPORT_HEADLINES_H_
