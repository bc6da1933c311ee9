#include "fsl/nn/dropout.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/max_pool2d.h>

#include <algorithm>

#include "fsl/kernels/bernoulli.h"

namespace fsl {

using at::Tensor;

Tensor Dropout(const Tensor& x, double rate, RandomKey key,
               const Tensor& salt) {
  if (rate == 0) return x;
  const Tensor kept =
      Bernoulli(x.sizes(), x.new_full({}, 1 - rate, at::kDouble), key, salt);
  return x * kept / (1 - rate);
}

Tensor DropBlock(const Tensor& x, const Tensor& rate, int64_t block,
                 RandomKey key, const Tensor& salt) {
  const int64_t side = x.size(-1);
  block = std::min(block, side);
  const int64_t corners = side - block + 1;
  const Tensor probability =
      rate * (side * side) / (block * block * corners * corners);
  const Tensor seeds =
      Bernoulli({x.size(0), x.size(1) * x.size(2), corners, corners},
                probability, key, salt);
  const int64_t pad = block - 1;
  const Tensor dropped = at::max_pool2d(
      at::constant_pad_nd(seeds.to(at::kFloat), {pad, pad, pad, pad}), block,
      /*stride=*/1);
  const Tensor kept = (1 - dropped).to(at::kDouble);
  const Tensor share = kept.mean({1, 2, 3}, /*keepdim=*/true);
  return x *
         (kept / share.clamp_min(1e-12)).to(x.scalar_type()).view(x.sizes());
}

}  // namespace fsl
