#ifndef FSL_REPORT_CELL_DOCUMENT_H_
#define FSL_REPORT_CELL_DOCUMENT_H_

#include "absl/status/statusor.h"
#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"

namespace fsl {

// Where a cell's figure comes from: its runs, their commits and configs, and
// the commands that do them again. The cell must have a record.
absl::StatusOr<Document> CellDocument(const Tracker& tracker,
                                      const MeasuredTable& table,
                                      const MeasuredRow& row, int column);

}  // namespace fsl

#endif  // FSL_REPORT_CELL_DOCUMENT_H_
