// Batch norm on maps [B, C, H, W], alone and fused with what follows it.

#ifndef FSL_KERNELS_BATCH_NORM_H_
#define FSL_KERNELS_BATCH_NORM_H_

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>

#include <cstdint>

namespace fsl {

inline constexpr double kBatchNormEpsilon = 1e-5;

// The moments to normalise with: those of the batch's first `images` images
// or, if that is 0, the given ones ([C], constants).
struct MomentSource {
  int64_t images = 0;
  at::Tensor mean;
  at::Tensor variance;
};

struct Normalized {
  at::Tensor maps;
  // [C], without gradient: the moments used. The variance is the biased one.
  at::Tensor mean;
  at::Tensor variance;
};

// `scale` and `shift` are [C], and float32 if `x` is bfloat16.
Normalized BatchNorm(const at::Tensor& x, const at::Tensor& scale,
                     const at::Tensor& shift, const MomentSource& source);

// Batch norm, ReLU and 2x2 max-pooling, from LibTorch's operations.
Normalized NormReluPoolReference(const at::Tensor& x, const at::Tensor& scale,
                                 const at::Tensor& shift,
                                 const MomentSource& source);

// The same, and differentiable to any order. On the CPU it reads `x` once going
// forward and once going back.
Normalized NormReluPool(const at::Tensor& x, const at::Tensor& scale,
                        const at::Tensor& shift, const MomentSource& source);

}  // namespace fsl

#endif  // FSL_KERNELS_BATCH_NORM_H_
