#include "fsl/nn/functions.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/one_hot.h>

#include <algorithm>

namespace fsl {
namespace {

using at::Tensor;

template <typename Draw>
Tensor Drawn(RandomKey key, at::IntArrayRef shape, const Draw& draw) {
  RandomStream stream(key);
  Tensor x = at::empty(shape, at::kDouble);
  std::generate_n(x.data_ptr<double>(), x.numel(),
                  [&] { return draw(stream); });
  return x;
}

double Symmetric(RandomStream& stream) { return stream.Uniform(-1, 1); }

}  // namespace

Tensor OneHot(const Tensor& labels, int64_t ways, const Tensor& like) {
  return at::one_hot(labels, ways).to(like.device(), like.scalar_type());
}

Tensor ClassMeans(const Tensor& x, const Tensor& labels, int64_t ways) {
  const Tensor members = OneHot(labels, ways, x);
  return (members / members.sum(0))
      .t()
      .matmul(x.flatten(2))
      .unflatten(2, x.sizes().slice(2));
}

Grouped ByClass(const Tensor& x, const Tensor& labels, int64_t ways) {
  const Tensor members = at::one_hot(labels, ways);
  const Tensor shots = (members.cumsum(0) * members).sum(1);
  const auto most = shots.max().item<int64_t>();
  const Tensor places = labels * most + shots - 1;
  std::vector<int64_t> shape = x.sizes().vec();
  shape[1] = ways * most;
  return {
      x.new_zeros(shape).index_copy(1, places, x).unflatten(1, {ways, most}),
      labels.new_zeros({ways * most}, at::kBool)
          .index_fill(0, places, true)
          .view({ways, most})};
}

Tensor Cosines(const Tensor& a, const Tensor& b) {
  return UnitLength(a).matmul(UnitLength(b).mT());
}

Tensor Identity(int64_t n, const Tensor& like) {
  return at::eye(n, like.options());
}

Tensor SquaredDistances(const Tensor& a, const Tensor& b) {
  return a.square().sum(-1).unsqueeze(-1) + b.square().sum(-1).unsqueeze(-2) -
         2 * a.matmul(b.mT());
}

Tensor SolvePositive(const Tensor& a, const Tensor& b) {
  return b.cholesky_solve(std::get<0>(at::linalg_cholesky_ex(a)));
}

Tensor UnitLength(const Tensor& x) {
  return x / x.square().sum(-1, /*keepdim=*/true).clamp_min(1e-16).sqrt();
}

Tensor Centred(const Tensor& x) { return x - x.mean(-1, /*keepdim=*/true); }

Tensor Cosine(const Tensor& a, const Tensor& b) {
  return (UnitLength(a) * UnitLength(b)).sum(-1);
}

Tensor KlDivergence(const Tensor& log_p, const Tensor& log_q) {
  return (log_p.exp() * (log_p - log_q)).sum(-1);
}

Tensor SoftCrossEntropy(const Tensor& logits, const Tensor& target) {
  return -(target * logits.log_softmax(-1)).sum(-1).mean();
}

Tensor CrossEntropy(const Tensor& logits, const Tensor& labels) {
  return SoftCrossEntropy(logits, OneHot(labels, logits.size(-1), logits));
}

Tensor CrossEntropy(const Tensor& logits, const Tensor& labels,
                    double smoothing) {
  const int64_t ways = logits.size(-1);
  const Tensor truth = OneHot(labels, ways, logits);
  return SoftCrossEntropy(
      logits, truth * (1 - smoothing) + (1 - truth) * (smoothing / (ways - 1)));
}

Tensor Accuracy(const Tensor& logits, const Tensor& labels) {
  return logits.argmax(-1).eq(labels).to(at::kDouble).mean();
}

Tensor ReverseGradient(const Tensor& x, double coefficient) {
  return x.detach() - coefficient * (x - x.detach());
}

Tensor Gaussian(RandomKey key, at::IntArrayRef shape, const Tensor& like) {
  return Drawn(key, shape, [](RandomStream& s) { return s.Normal(); })
      .to(like.device(), like.scalar_type());
}

Tensor Uniform(RandomKey key, at::IntArrayRef shape, const Tensor& like) {
  return Drawn(key, shape, Symmetric).to(like.device(), like.scalar_type());
}

Tensor Permutation(RandomKey key, int64_t n, const Tensor& like) {
  return Drawn(key, {n}, Symmetric).argsort().to(like.device());
}

}  // namespace fsl
