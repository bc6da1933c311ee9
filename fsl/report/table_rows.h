// Tables as rows of data, for CSV.

#ifndef FSL_REPORT_TABLE_ROWS_H_
#define FSL_REPORT_TABLE_ROWS_H_

#include <span>

#include "absl/status/statusor.h"
#include "fsl/analysis/measured_table.h"

namespace fsl {

// A row for each chosen cell and metric.
absl::StatusOr<QueryResult> CellRows(std::span<const MeasuredTable> tables);

// A row for each comparison of each claim and column.
QueryResult ClaimRows(std::span<const MeasuredTable> tables);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_ROWS_H_
