#include "fsl/kernels/batch_norm.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/max_pool2d.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

#include <vector>

#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

using at::Tensor;

// The maps, three first derivatives and three second ones.
std::vector<Tensor> Probe(decltype(&BatchNorm) kernel, std::vector<Tensor> in,
                          Activation activation) {
  const c10::AutoGradMode recording(true);
  for (Tensor& input : in) input = input.detach().requires_grad_();
  std::vector<Tensor> all = {
      kernel(in[0], in[1], in[2], {.images = 2}, activation).maps};
  Tensor loss = all[0].square().sum();
  for (const bool goes_on : {true, false}) {
    const std::vector<Tensor> gradients =
        torch::autograd::grad({loss}, in, {}, goes_on, goes_on);
    all.insert(all.end(), gradients.begin(), gradients.end());
    loss =
        gradients[0].square().sum() + gradients[1].sum() + gradients[2].sum();
  }
  return all;
}

void CheckFused(const Tensor& x, const Tensor& scale, Activation activation) {
  constexpr int64_t kChannels = 70;
  const Tensor wave =
      at::arange(3 * kChannels * 7 * 9, at::kDouble).square().sin();
  const std::vector<Tensor> in = {
      wave.view({3, kChannels, 7, 9}).to(x.options()),
      (wave.narrow(0, 1, kChannels).sign() / 2).to(scale.options()),
      (wave.narrow(0, 100, kChannels) / 3).to(scale.options())};
  const std::vector<Tensor> fused = Probe(FusedBatchNorm, in, activation);
  const std::vector<Tensor> plain = Probe(
      PlainBatchNorm,
      {in[0].to(at::kDouble), in[1].to(at::kDouble), in[2].to(at::kDouble)},
      activation);
  for (size_t i = 0; i < plain.size(); ++i) {
    CheckAgreement(fused[i], plain[i],
                   x.scalar_type() == at::kBFloat16 ? 0.1 : 1e-3);
  }
}

}  // namespace

Normalized PlainBatchNorm(const Tensor& x, const Tensor& scale,
                          const Tensor& shift, const MomentSource& source,
                          Activation activation) {
  const auto per_channel = [](const Tensor& t) { return t.view({-1, 1, 1}); };
  const Tensor wide = x.to(scale.scalar_type());
  Tensor mean = source.mean, variance = source.variance;
  if (source.images > 0) {
    const Tensor measured = wide.narrow(0, 0, source.images);
    mean = measured.mean({0, 2, 3});
    variance = measured.var({0, 2, 3}, /*unbiased=*/false);
  }
  const Tensor slope = scale * (variance + kBatchNormEpsilon).rsqrt();
  Tensor y =
      (wide - per_channel(mean)) * per_channel(slope) + per_channel(shift);
  y = at::leaky_relu(y, activation.leak);
  if (activation.pools) y = at::max_pool2d(y, 2);
  return {y.to(x.scalar_type()), mean.detach(), variance.detach()};
}

Normalized BatchNorm(const Tensor& x, const Tensor& scale, const Tensor& shift,
                     const MomentSource& source, Activation activation) {
  const bool fused =
      Trusted(c10::str("batch norm", activation.pools ? " and pooling" : "",
                       " in ", x.scalar_type()),
              x.device(), [&] { CheckFused(x, scale, activation); });
  return (fused ? FusedBatchNorm : PlainBatchNorm)(x, scale, shift, source,
                                                   activation);
}

}  // namespace fsl
