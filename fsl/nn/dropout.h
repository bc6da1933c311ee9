// Dropout whose masks are pure functions of a key, and of the salt that
// bernoulli.h describes. Each model, the leading axis, has its own sequence.

#ifndef FSL_NN_DROPOUT_H_
#define FSL_NN_DROPOUT_H_

#include <ATen/core/Tensor.h>

#include <cstdint>

#include "fsl/base/random.h"

namespace fsl {

// Zeroes each entry of x [M, ...] with probability `rate`, and scales the rest
// by 1 / (1 - rate).
at::Tensor Dropout(const at::Tensor& x, double rate, RandomKey key,
                   const at::Tensor& salt = at::Tensor());

// Zeroes squares of side `block` in x [M, B, C, s, s], about the share `rate`
// in all, and scales the rest so that each model's mask has mean 1. `rate` is a
// float64 scalar on x's device.
at::Tensor DropBlock(const at::Tensor& x, const at::Tensor& rate, int64_t block,
                     RandomKey key, const at::Tensor& salt = at::Tensor());

}  // namespace fsl

#endif  // FSL_NN_DROPOUT_H_
