// How reports show open constants.

#ifndef FSL_REPORT_TUNING_DOCUMENT_H_
#define FSL_REPORT_TUNING_DOCUMENT_H_

#include <span>
#include <string>

#include "fsl/analysis/findings.h"
#include "fsl/analysis/measured_table.h"
#include "fsl/report/document.h"

namespace fsl {

// Every trial of the table's cells; empty if there is none.
Document TrialsDocument(const MeasuredTable& table);

// The values that each compared row chose, and then what they decide in each
// comparison.
Items TuningRemarks(std::span<const Finding> findings);

// Such as "reversal = 1 (-5.20); rate = 0.01 (-0.10) or 0.1 (failed)".
std::string Turns(const Sensitivity& sensitivity);

}  // namespace fsl

#endif  // FSL_REPORT_TUNING_DOCUMENT_H_
