#include "fsl/nn/dropout.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/max_pool2d.h>

#include <algorithm>

namespace fsl {
namespace {

// Booleans [M, ...], each true with the given probability.
at::Tensor Coins(at::IntArrayRef shape, double probability, RandomKey key) {
  const at::Tensor coins = at::empty(shape, at::kBool);
  const int64_t each = coins.numel() / shape[0];
  bool* coin = coins.data_ptr<bool>();
  for (int64_t model = 0; model < shape[0]; ++model) {
    const RandomKey own = key.Fork(model);
    for (int64_t i = 0; i < each; ++i) *coin++ = own.Uniform(i) < probability;
  }
  return coins;
}

}  // namespace

at::Tensor Dropout(const at::Tensor& x, double rate, RandomKey key) {
  if (rate == 0) return x;
  return x * Coins(x.sizes(), 1 - rate, key).to(x.device()) / (1 - rate);
}

at::Tensor DropBlock(const at::Tensor& x, double rate, int64_t block,
                     RandomKey key) {
  if (rate == 0) return x;
  const int64_t side = x.size(-1);
  block = std::min(block, side);
  const int64_t corners = side - block + 1;
  const double probability =
      rate * side * side / (block * block * corners * corners);
  const at::Tensor seeds = Coins(
      {x.size(0), x.size(1) * x.size(2), corners, corners}, probability, key);
  const int64_t pad = block - 1;
  const at::Tensor dropped =
      at::max_pool2d(at::constant_pad_nd(seeds.to(x.device(), at::kFloat),
                                         {pad, pad, pad, pad}),
                     block, /*stride=*/1);
  const at::Tensor kept = (1 - dropped).to(at::kDouble);
  const at::Tensor share = kept.mean({1, 2, 3}, /*keepdim=*/true);
  return x *
         (kept / share.clamp_min(1e-12)).to(x.scalar_type()).view(x.sizes());
}

}  // namespace fsl
