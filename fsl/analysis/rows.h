// Rows of any table, found by the episodes that they met.

#ifndef FSL_ANALYSIS_ROWS_H_
#define FSL_ANALYSIS_ROWS_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fsl/analysis/findings.h"

namespace fsl {

// What is absent or empty leaves nothing out.
struct RowChoice {
  // A row's label, or the part before its " (" or " #".
  std::string label;
  std::string experiment;
  std::optional<std::string> variant;
};

// The current cells whose evaluations met the episodes of `like`, with plain
// supports, and the failed seeds of those cells.
absl::StatusOr<std::vector<CellRecord>> CellsOnEpisodes(
    const Tracker& tracker, const RunRecord& like, const RowChoice& choice);

// Whether one row, imported if there is such a one, is above another. Each is
// sought in the first database that has it, and without a variant if that
// settles which is meant.
absl::StatusOr<Finding> CompareRows(std::span<const Tracker> databases,
                                    const RunRecord& like,
                                    const RowChoice& first,
                                    const RowChoice& second);

}  // namespace fsl

#endif  // FSL_ANALYSIS_ROWS_H_
