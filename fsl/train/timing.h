// LLC's Table 15.

#ifndef FSL_TRAIN_TIMING_H_
#define FSL_TRAIN_TIMING_H_

#include "absl/status/statusor.h"
#include "fsl/train/trainer.h"

namespace fsl {

// Trains from `start`, and gives each step's time as "epoch_time": the minutes
// that 100 such steps take. The first step warms up, and is left out; on a GPU,
// the first two.
absl::StatusOr<EpisodeMetric> TimeSteps(Training training, const Model& start,
                                        Observer& observer);

}  // namespace fsl

#endif  // FSL_TRAIN_TIMING_H_
