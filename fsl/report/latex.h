#ifndef FSL_REPORT_LATEX_H_
#define FSL_REPORT_LATEX_H_

#include <string>

#include "fsl/report/document.h"

namespace fsl {

// A whole file for pdflatex, with booktabs tables. A character that LaTeX does
// not know prints as ? and gives a warning.
std::string Latex(const Document& document);

}  // namespace fsl

#endif  // FSL_REPORT_LATEX_H_
