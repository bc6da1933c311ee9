#include "fsl/eval/consistency.h"

#include <ATen/TensorOperators.h>

#include "fsl/nn/functions.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor CosineWithMean(const Tensor& v) { return Cosine(v, v.mean(0)).mean(); }

// The mean of u_i . u_j over queries and over all pairs of different models.
Tensor PairwiseProduct(const Tensor& u) {
  const int64_t n = u.size(0);
  return (u.sum(0).square() - u.square().sum(0)).sum(-1).mean() / (n * (n - 1));
}

}  // namespace

std::map<std::string, Tensor> Consistencies(const Tensor& logits,
                                            const Tensor& unadapted) {
  const Tensor v = logits.to(at::kDouble);
  std::map<std::string, Tensor> measures = {
      {"consistency", CosineWithMean(v)},
      {"consistency_pairwise", PairwiseProduct(UnitLength(v))},
      {"consistency_centred", CosineWithMean(Centred(v))},
      {"agreement", PairwiseProduct(OneHot(v.argmax(-1), v.size(-1), v))}};
  if (unadapted.defined()) {
    measures["consistency_change"] = CosineWithMean(Centred(v - unadapted));
  }
  return measures;
}

}  // namespace fsl
