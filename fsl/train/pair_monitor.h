// MLMT's Figures 4 and 6: how a model in training does on pairs of episodes.

#ifndef FSL_TRAIN_PAIR_MONITOR_H_
#define FSL_TRAIN_PAIR_MONITOR_H_

#include <vector>

#include "absl/status/statusor.h"
#include "fsl/eval/encoding_cache.h"
#include "fsl/proto/model_config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

struct PairMonitor {
  EpisodeConfig shape;
  int pairs = 0;
  // Gives f' and T. A model that trains no f' has no MDD.
  ObjectiveConfig objective;
};

// One value for each pair, and the same pairs at every call. With disjoint
// classes: "disjoint_accuracy" and "mdd", which is D of eq. 5. With the same
// classes: "same_class_accuracy" and "mkd", which is eq. 13.
absl::StatusOr<std::vector<EpisodeMetric>> MeasurePairs(
    const PairMonitor& monitor, const Learner& learner, const Model& model,
    const Loader& loader, int64_t step, const Tick& tick);

}  // namespace fsl

#endif  // FSL_TRAIN_PAIR_MONITOR_H_
