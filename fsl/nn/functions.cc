#include "fsl/nn/functions.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/one_hot.h>

namespace fsl {

using at::Tensor;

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

Tensor Accuracy(const Tensor& logits, const Tensor& labels) {
  return logits.argmax(-1).eq(labels).to(at::kDouble).mean();
}

Tensor ReverseGradient(const Tensor& x, double coefficient) {
  return x.detach() - coefficient * (x - x.detach());
}

}  // namespace fsl
