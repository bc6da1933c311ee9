// SGD, Adam, AdamW and RMSprop as PyTorch defines them, as a pure function.

#ifndef FSL_TRAIN_OPTIMIZER_H_
#define FSL_TRAIN_OPTIMIZER_H_

#include <cstdint>

#include "fsl/nn/model.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// The factor on the rate at step 0, ..., steps - 1.
double ScheduleFactor(const ScheduleConfig& schedule, int64_t step,
                      int64_t steps);

double Norm(const Weights& gradients);

struct Optimized {
  Weights weights;
  Weights slots;  // the optimizer's moments; empty before step 0
};

// Takes step 0, ..., steps - 1. A weight without a gradient stays as it is.
Optimized Update(const OptimizerConfig& config, int64_t step, int64_t steps,
                 Optimized state, const Weights& gradients);

}  // namespace fsl

#endif  // FSL_TRAIN_OPTIMIZER_H_
