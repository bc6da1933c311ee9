#include "fsl/eval/tsne.h"

#include <ATen/ops/full.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>

#include "fsl/nn/functions.h"
#include "fsl/nn/initializer.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int kSteps = 750;
// These first steps exaggerate P, so that clusters form.
constexpr int kEarlySteps = 250;
constexpr double kExaggeration = 4;
constexpr double kRate = 50;

}  // namespace

Tensor TsneAffinities(const Tensor& x, double perplexity) {
  const int64_t n = x.size(0);
  const Tensor distances = SquaredDistances(x, x);
  // Bisects each point's log precision, for the entropy log(perplexity).
  Tensor log_precision = at::full({n, 1}, 0, x.options());
  Tensor p;
  for (int halving = 0; halving < 50; ++halving) {
    p = (-distances * log_precision.exp()).fill_diagonal_(-INFINITY).softmax(1);
    const Tensor entropy = -p.xlogy(p).sum(1, /*keepdim=*/true);
    log_precision +=
        (entropy - std::log(perplexity)).sign() * std::ldexp(32, -halving);
  }
  return (p + p.t()) / (2 * n);
}

Tensor TsneGradient(const Tensor& p, const Tensor& y) {
  const Tensor kernel =
      (1 + SquaredDistances(y, y)).reciprocal().fill_diagonal_(0);
  const Tensor pull = (p - kernel / kernel.sum()) * kernel;
  return 4 * (pull.sum(1, /*keepdim=*/true) * y - pull.mm(y));
}

Tensor Tsne(const Tensor& x, RandomKey key) {
  const Tensor p =
      TsneAffinities(x.cpu().to(at::kDouble), std::min(30.0, x.size(0) / 3.0));
  Initializer start(key, "");
  start.Normal("y", {x.size(0), 2}, 1e-8);
  Tensor y = start.model().weights.at("y")[0].to(at::kDouble);
  Tensor velocity = at::zeros_like(y), gains = at::ones_like(y);
  for (int step = 0; step < kSteps; ++step) {
    const bool early = step < kEarlySteps;
    const Tensor gradient = TsneGradient(early ? kExaggeration * p : p, y);
    // A coordinate's rate grows while it keeps its direction.
    gains = (gains + 0.2)
                .where((gradient * velocity).lt(0), gains * 0.8)
                .clamp_min(0.01);
    velocity = (early ? 0.5 : 0.8) * velocity - kRate * gains * gradient;
    y += velocity;
  }
  return y - y.mean(0);
}

}  // namespace fsl
