// Batch norm on maps [B, C, H, W], with what follows it.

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

// A leaky ReLU, then perhaps 2x2 max-pooling. The default does nothing.
struct Activation {
  double leak = 1;
  bool pools = false;
};
inline constexpr Activation kRelu = {.leak = 0};
inline constexpr Activation kReluAndPool = {.leak = 0, .pools = true};

struct Normalized {
  at::Tensor maps;
  // [C], without gradient: the moments used. The variance is the biased one.
  at::Tensor mean;
  at::Tensor variance;
};

// From LibTorch's operations. `scale` and `shift` are [C], and float32 if `x`
// is bfloat16.
Normalized PlainBatchNorm(const at::Tensor& x, const at::Tensor& scale,
                          const at::Tensor& shift, const MomentSource& source,
                          Activation activation);

// The same from our own kernels, with two derivatives.
Normalized FusedBatchNorm(const at::Tensor& x, const at::Tensor& scale,
                          const at::Tensor& shift, const MomentSource& source,
                          Activation activation);

// The fused one, where it is trusted (trust.h).
Normalized BatchNorm(const at::Tensor& x, const at::Tensor& scale,
                     const at::Tensor& shift, const MomentSource& source,
                     Activation activation);

}  // namespace fsl

#endif  // FSL_KERNELS_BATCH_NORM_H_
