#include "fsl/kernels/bernoulli.h"

#include <ATen/ops/full.h>

#include "fsl/kernels/bernoulli_pass.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor SampleOnDevice(at::IntArrayRef shape, const Tensor& probability,
                      RandomKey key, const Tensor& salt) {
  Tensor mask = probability.new_empty(shape, at::kBool);
  OnDevice(mask.device(), [&](auto where) {
    SampleBernoulli(
        where, {shape[0], mask.numel() / shape[0], key, Data<int64_t>(salt),
                probability.const_data_ptr<double>(), Data<bool>(mask)});
  });
  return mask;
}

Tensor SampleOnCpu(at::IntArrayRef shape, const Tensor& probability,
                   RandomKey key, const Tensor& salt) {
  return SampleOnDevice(shape, probability.cpu(), key,
                        salt.defined() ? salt.cpu() : salt)
      .to(probability.device());
}

}  // namespace

Tensor Bernoulli(at::IntArrayRef shape, const Tensor& probability,
                 RandomKey key, const Tensor& salt) {
  const bool trusted = Trusted("dropout", probability.device(), [&] {
    const Tensor half = at::full({}, 0.5, probability.options());
    const Tensor seven = half.new_full({}, 7, at::kLong);
    CheckAgreement(SampleOnDevice({5, 99}, half, key, seven),
                   SampleOnCpu({5, 99}, half, key, seven), 0);
  });
  return (trusted ? SampleOnDevice : SampleOnCpu)(shape, probability, key,
                                                  salt);
}

}  // namespace fsl
