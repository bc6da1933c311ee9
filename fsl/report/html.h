#ifndef FSL_REPORT_HTML_H_
#define FSL_REPORT_HTML_H_

#include <string>
#include <string_view>

#include "fsl/report/document.h"

namespace fsl {

// Safe in an element and in a quoted attribute.
std::string EscapeHtml(std::string_view text);

// A fragment. An entry's class is the name of its mark.
std::string Html(const Document& document);

}  // namespace fsl

#endif  // FSL_REPORT_HTML_H_
