#ifndef FSL_KERNELS_CONVOLUTION_H_
#define FSL_KERNELS_CONVOLUTION_H_

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace fsl {

// at::conv2d without a bias, for maps x [B, G in, H, W] and a square weight
// [G out, in, k, k], which is float32 if x is bfloat16. It gives channels-last
// maps. Derivatives of any order are convolutions again, and as fast.
at::Tensor Convolve(const at::Tensor& x, const at::Tensor& weight,
                    int64_t stride, int64_t padding);

}  // namespace fsl

#endif  // FSL_KERNELS_CONVOLUTION_H_
