#ifndef FSL_KERNELS_BERNOULLI_H_
#define FSL_KERNELS_BERNOULLI_H_

#include <ATen/core/Tensor.h>

#include "fsl/base/random.h"

namespace fsl {

// Booleans [M, ...], each true with the given probability, a float64 scalar on
// the device that they are wanted on. Each of the M has its own sequence, the
// same on every device. `salt`, an int64 scalar there, forks the key if
// defined.
at::Tensor Bernoulli(at::IntArrayRef shape, const at::Tensor& probability,
                     RandomKey key, const at::Tensor& salt = at::Tensor());

}  // namespace fsl

#endif  // FSL_KERNELS_BERNOULLI_H_
