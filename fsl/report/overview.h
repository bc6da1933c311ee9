// The one table that opens a report: every claim that has a verdict.

#ifndef FSL_REPORT_OVERVIEW_H_
#define FSL_REPORT_OVERVIEW_H_

#include <span>

#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"
#include "fsl/report/gnuplot.h"

namespace fsl {

// All empty if no claim has a verdict. Controls are left to the details.
struct Overview {
  Document document;  // which holds `claims`
  Tabular claims;
  Sheet figure;
};

// Of the table in that place, within a page.
inline std::string TableAnchor(size_t place) {
  return absl::StrCat("table-", place + 1);
}

Overview OverviewOf(std::span<const MeasuredTable> tables);

}  // namespace fsl

#endif  // FSL_REPORT_OVERVIEW_H_
