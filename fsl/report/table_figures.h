#ifndef FSL_REPORT_TABLE_FIGURES_H_
#define FSL_REPORT_TABLE_FIGURES_H_

#include <string>

#include "fsl/report/measured_table.h"

namespace fsl {

// A Markdown table for each section, all aligned alike, each after a blank
// line. Columns that do not fit the page go on in further tables.
std::string TableFigures(const MeasuredTable& table,
                         const TableSelection& selection);

}  // namespace fsl

#endif  // FSL_REPORT_TABLE_FIGURES_H_
