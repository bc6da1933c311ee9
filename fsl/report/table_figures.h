#ifndef FSL_REPORT_TABLE_FIGURES_H_
#define FSL_REPORT_TABLE_FIGURES_H_

#include <string>

#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"

namespace fsl {

// Each row's label, then measured and published for each column.
Tabular TableFigures(const MeasuredTable& table);

// kMeasured, kDemo, kImported, kQuoted, kFailed or kMissing.
Mark KindOfCell(const MeasuredTable& table, const MeasuredRow& row, int column);

// What a cell's entry leads to; empty if the cell has no record.
std::string CellAnchor(const MeasuredTable& table, const MeasuredRow& row,
                       int column);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_FIGURES_H_
