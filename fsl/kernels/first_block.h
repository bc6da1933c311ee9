// Conv4's first block as one operation. Its maps are the network's
// largest, and this never stores them.

#ifndef FSL_KERNELS_FIRST_BLOCK_H_
#define FSL_KERNELS_FIRST_BLOCK_H_

#include "fsl/kernels/batch_norm.h"

namespace fsl {

// Whether FirstBlock takes these. It gives the images no gradient.
bool FitsFirstBlock(const at::Tensor& images, const at::Tensor& weight);

// BatchNorm(Convolve(images, weight, 1, 1), scale, shift, source,
// kReluAndPool), with derivatives of any order. With `portable` the CPU too
// runs a GPU's kernels.
Normalized FirstBlock(const at::Tensor& images, const at::Tensor& weight,
                      const at::Tensor& scale, const at::Tensor& shift,
                      const MomentSource& source, bool portable = false);

}  // namespace fsl

#endif  // FSL_KERNELS_FIRST_BLOCK_H_
