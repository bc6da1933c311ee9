#include "fsl/kernels/batch_norm.h"

#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/native_batch_norm.h>

namespace fsl {

Normalized BatchNorm(const at::Tensor& x, const at::Tensor& scale,
                     const at::Tensor& shift, const MomentSource& source) {
  if (source.images == 0) {
    return {std::get<0>(at::native_batch_norm(
                x, scale, shift, source.mean, source.variance,
                /*training=*/false, /*momentum=*/0, kBatchNormEpsilon)),
            source.mean, source.variance};
  }
  if (source.images == x.size(0)) {
    const auto [maps, mean, inverse_deviation] =
        at::native_batch_norm(x, scale, shift, {}, {}, /*training=*/true,
                              /*momentum=*/0, kBatchNormEpsilon);
    return {
        maps, mean.detach(),
        (inverse_deviation.detach().pow(-2) - kBatchNormEpsilon).clamp_min(0)};
  }
  const auto per_channel = [](const at::Tensor& t) {
    return t.view({-1, 1, 1});
  };
  const at::Tensor wide = x.to(scale.scalar_type());
  const at::Tensor measured = wide.narrow(0, 0, source.images);
  const at::Tensor mean = measured.mean({0, 2, 3});
  const at::Tensor variance = measured.var({0, 2, 3}, /*unbiased=*/false);
  const at::Tensor slope = scale * (variance + kBatchNormEpsilon).rsqrt();
  const at::Tensor maps =
      (wide - per_channel(mean)) * per_channel(slope) + per_channel(shift);
  return {maps.to(x.scalar_type()), mean.detach(), variance.detach()};
}

Normalized NormReluPoolReference(const at::Tensor& x, const at::Tensor& scale,
                                 const at::Tensor& shift,
                                 const MomentSource& source) {
  Normalized result = BatchNorm(x, scale, shift, source);
  result.maps = at::max_pool2d(result.maps.relu(), 2);
  return result;
}

}  // namespace fsl
