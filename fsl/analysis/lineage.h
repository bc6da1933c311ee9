// A run together with the runs whose weights it stands on.

#ifndef FSL_ANALYSIS_LINEAGE_H_
#define FSL_ANALYSIS_LINEAGE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/tracking/identity.h"  // IWYU pragma: export
#include "fsl/tracking/tracker.h"

namespace fsl {

// Of the run whose id starts so.
absl::StatusOr<Lineage> ResolveLineage(const Tracker& tracker,
                                       const std::string& id_or_prefix);
// The same for a finished evaluation. A training stands for its only one.
absl::StatusOr<Lineage> ResolveEvaluation(const Tracker& tracker,
                                          const std::string& id);

// The finished run whose weights a run stands for: an evaluation's are those
// that it tested.
absl::StatusOr<RunRecord> ResolveWeights(const Tracker& tracker,
                                         const std::string& id);

// Why the difference of two evaluations would not be that of their methods.
// Empty if they can be paired.
std::string WhyNotPaired(const Lineage& a, const Lineage& b);

// A finished evaluation.
struct Result {
  // Null if it has no such metric.
  const EpisodeMetric* Find(const std::string& metric) const;

  Lineage lineage;
  std::vector<EpisodeMetric> metrics;
};

}  // namespace fsl

#endif  // FSL_ANALYSIS_LINEAGE_H_
