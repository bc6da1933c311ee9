#ifndef FSL_REPORT_FINDINGS_DOCUMENT_H_
#define FSL_REPORT_FINDINGS_DOCUMENT_H_

#include <span>

#include "fsl/analysis/findings.h"
#include "fsl/report/document.h"

namespace fsl {

// A table for each claim, and how to read them. `scale` may be empty.
Document FindingsDocument(std::span<const Finding> findings,
                          const std::string& scale);

Mark MarkOf(Verdict verdict);

// Such as "2 supported, 1 inconclusive"; empty if there is no verdict.
std::string Tally(std::span<const Finding> findings);

}  // namespace fsl

#endif  // FSL_REPORT_FINDINGS_DOCUMENT_H_
