// Gradient descent as one differentiable operation.

#ifndef FSL_NN_INNER_LOOP_H_
#define FSL_NN_INNER_LOOP_H_

#include <functional>
#include <memory>

#include "fsl/nn/model.h"
#include "fsl/nn/replayer.h"

namespace fsl {

struct InnerLoss {
  at::Tensor value;    // [M], one for each model
  Weights statistics;  // those that the pass changed
};

struct InnerProblem {
  // The loss at step 0, 1, ...: a pure function, which may be called again. It
  // must not depend on statistics that it changes.
  std::function<InnerLoss(const Model& model, const Weights& data, int step)>
      loss;
  Weights data;  // constants
  // Problems that share one must differ in their tensors and steps alone.
  std::shared_ptr<Replayer> replayer = std::make_shared<Replayer>();
};

struct InnerStep {
  int number = 0;
  Weights weights, gradients;
  // [M], without gradient: now, and at other weights.
  at::Tensor losses;
  std::function<at::Tensor(const Weights&)> losses_at;
};

// The next weights. It is called once for each step, and may keep a state.
using InnerUpdate = std::function<Weights(const InnerStep&)>;

struct Descent {
  int steps = 0;
  double rate = 0;
  // If not, each step's gradient counts as a constant.
  bool second_order = false;
  // If set, it replaces weights - rate gradients, and the loop is unrolled.
  InnerUpdate update;
};

// U^k of LLC's eq. 3. Adapts `start` and holds `fixed`; the loss sees both, and
// the result has both. Works also where gradients are switched off.
//
// In second order it keeps only each step's weights, and goes back through the
// steps with Hessian-vector products. It has no second derivative of its own.
Model Descend(const Model& start, const Weights& fixed,
              const InnerProblem& problem, const Descent& descent);

// The plain reference, whose second-order graph holds every step's activations.
Model DescendUnrolled(const Model& start, const Weights& fixed,
                      const InnerProblem& problem, const Descent& descent);

}  // namespace fsl

#endif  // FSL_NN_INNER_LOOP_H_
