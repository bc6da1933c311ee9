#ifndef FSL_REPORT_TABLE_DOCUMENT_H_
#define FSL_REPORT_TABLE_DOCUMENT_H_

#include <span>

#include "absl/status/statusor.h"
#include "fsl/report/document.h"
#include "fsl/report/measured_table.h"  // IWYU pragma: export

namespace fsl {

// The chosen rows, measured beside published. Below them stand the messages of
// failed and missing cells, the departures, the verdicts and the table's notes.
absl::StatusOr<Document> TableDocument(const MeasuredTable& whole);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_DOCUMENT_H_
