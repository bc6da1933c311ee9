#ifndef FSL_REPORT_DIFFERENCES_H_
#define FSL_REPORT_DIFFERENCES_H_

#include <string>

#include "absl/status/statusor.h"
#include "fsl/analysis/lineage.h"
#include "fsl/report/document.h"

namespace fsl {

// Each part lists the facts that differ: their name, then each side's value.
struct Differences {
  std::vector<Line> config, data, code, machine, results;
};

// Stage by stage. Results count as equal only if every bit is.
absl::StatusOr<Differences> FindDifferences(const Tracker& first_tracker,
                                            const Lineage& first,
                                            const Tracker& second_tracker,
                                            const Lineage& second);

// `first` and `second` head the two sides' columns.
Document DifferencesDocument(const Differences& differences,
                             const std::string& first,
                             const std::string& second);

}  // namespace fsl

#endif  // FSL_REPORT_DIFFERENCES_H_
