#ifndef FSL_REPORT_LATEX_H_
#define FSL_REPORT_LATEX_H_

#include <string>

#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"

namespace fsl {

// A whole file for pdflatex, with booktabs tables. A character that LaTeX does
// not know prints as ? and gives a warning.
std::string Latex(const Document& document);

// A `table` to paste into a paper that loads booktabs: the measured rows and
// columns, with each column's best figure in bold. Empty if there are none.
std::string LatexTable(const MeasuredTable& table);

std::string EscapeLatex(std::string_view text);

}  // namespace fsl

#endif  // FSL_REPORT_LATEX_H_
