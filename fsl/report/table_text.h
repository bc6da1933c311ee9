#ifndef FSL_REPORT_TABLE_TEXT_H_
#define FSL_REPORT_TABLE_TEXT_H_

#include <string>

#include "absl/status/statusor.h"
#include "fsl/report/measured_table.h"  // IWYU pragma: export
#include "fsl/tracking/tracker.h"

namespace fsl {

// An experiment's table from the database alone, measured beside published, as
// Markdown that is aligned for a terminal of 100 columns. Below it stand the
// messages of failed and missing cells, the departures, and the table's notes,
// which are themselves Markdown.
absl::StatusOr<std::string> TableText(const Tracker& tracker,
                                      const TableSelection& selection);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_TEXT_H_
