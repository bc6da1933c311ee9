// Activation checkpointing.

#ifndef FSL_NN_RECOMPUTE_H_
#define FSL_NN_RECOMPUTE_H_

#include <functional>

#include "fsl/nn/model.h"

namespace fsl {

using PureFunction =
    std::function<at::Tensor(const Weights&, const at::Tensor&)>;

// f(weights, x), with the same derivatives of any order. It keeps only its
// arguments, and calls f again when a gradient is wanted.
at::Tensor Recompute(const PureFunction& f, const Weights& weights,
                     const at::Tensor& x);

}  // namespace fsl

#endif  // FSL_NN_RECOMPUTE_H_
