// A table's claims.

#ifndef FSL_ANALYSIS_CLAIMS_H_
#define FSL_ANALYSIS_CLAIMS_H_

#include <vector>

#include "absl/status/status.h"
#include "fsl/analysis/findings.h"
#include "fsl/analysis/measured_table.h"

namespace fsl {

// Refuses a claim that names no runnable cell, or that nothing could satisfy.
absl::Status CheckClaims(const Table& table);

// Judges them all together, and gives those that concern a chosen cell.
std::vector<Finding> JudgeClaims(const MeasuredTable& table);

}  // namespace fsl

#endif  // FSL_ANALYSIS_CLAIMS_H_
