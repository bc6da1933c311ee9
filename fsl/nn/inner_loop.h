// Gradient descent as one differentiable operation.

#ifndef FSL_NN_INNER_LOOP_H_
#define FSL_NN_INNER_LOOP_H_

#include <functional>

#include "fsl/nn/model.h"

namespace fsl {

struct InnerLoss {
  // The sum over models, since a mean would divide the rate.
  at::Tensor value;
  Weights statistics;  // those that the pass changed
};

// The loss at step 0, 1, ...: a pure function, which may be called again.
using InnerStep = std::function<InnerLoss(const Model& model, int step)>;

struct Descent {
  int steps = 0;
  double rate = 0;
  // If not, each step's gradient counts as a constant, and memory does not grow
  // with the steps.
  bool second_order = false;
};

// U^k of LLC's eq. 3. Adapts `start` and holds `fixed`; `step` sees both, and
// the result has both. Works also where gradients are switched off.
Model Descend(const Model& start, const Weights& fixed, const InnerStep& step,
              const Descent& descent);

}  // namespace fsl

#endif  // FSL_NN_INNER_LOOP_H_
