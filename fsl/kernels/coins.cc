#include "fsl/kernels/coins.h"

#include <ATen/ops/full.h>

#include "fsl/kernels/coin_pass.h"
#include "fsl/kernels/dispatch.h"
#include "fsl/kernels/trust.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor CoinsWhereTheyAre(at::IntArrayRef shape, const Tensor& probability,
                         RandomKey key, const Tensor& salt) {
  Tensor coins = probability.new_empty(shape, at::kBool);
  OnDevice(coins.device(), [&](auto where) {
    TossCoins(where,
              {shape[0], coins.numel() / shape[0], key, Data<int64_t>(salt),
               probability.const_data_ptr<double>(), Data<bool>(coins)});
  });
  return coins;
}

Tensor CoinsByTheCpu(at::IntArrayRef shape, const Tensor& probability,
                     RandomKey key, const Tensor& salt) {
  return CoinsWhereTheyAre(shape, probability.cpu(), key,
                           salt.defined() ? salt.cpu() : salt)
      .to(probability.device());
}

}  // namespace

Tensor Coins(at::IntArrayRef shape, const Tensor& probability, RandomKey key,
             const Tensor& salt) {
  const bool trusted = Trusted("dropout", probability.device(), [&] {
    const Tensor half = at::full({}, 0.5, probability.options());
    const Tensor seven = half.new_full({}, 7, at::kLong);
    CheckAgreement(CoinsWhereTheyAre({5, 99}, half, key, seven),
                   CoinsByTheCpu({5, 99}, half, key, seven), 0);
  });
  return (trusted ? CoinsWhereTheyAre : CoinsByTheCpu)(shape, probability, key,
                                                       salt);
}

}  // namespace fsl
