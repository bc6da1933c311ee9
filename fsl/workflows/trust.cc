#include "fsl/workflows/trust.h"

#include <ATen/ops/cat.h>

#include <algorithm>
#include <cmath>

#include "fsl/nn/functions.h"

namespace fsl {

HeldOut CrossValidate(std::span<const int64_t> labels, int64_t folds,
                      const HeldOutScorer& score) {
  std::vector<int64_t> fold_of;
  int64_t count = 0;
  for (const int64_t label : labels)
    fold_of.push_back(std::ranges::equal_range(labels, label).size() > 1
                          ? count++ % folds
                          : -1);
  HeldOut result;
  std::vector<at::Tensor> parts;
  for (int64_t fold = 0; fold < std::min(folds, count); ++fold) {
    std::vector<int64_t> kept, held;
    for (int64_t i = 0; i < std::ssize(labels); ++i)
      (fold_of[i] == fold ? held : kept).push_back(i);
    parts.push_back(score(kept, held));
    result.supports.insert(result.supports.end(), held.begin(), held.end());
  }
  if (count > 0) result.logits = at::cat(parts);
  return result;
}

double FitLogitScale(const at::Tensor& logits, const at::Tensor& labels,
                     double deviation) {
  const at::Tensor x = logits.to(at::kDouble).unsqueeze(0);
  const double count = labels.size(0);
  // Platt's smoothing: a few right answers do not make the next one certain.
  const auto cost = [&](double log_scale) {
    return count *
               CrossEntropy(x * std::exp(log_scale), labels, 1 / (count + 2))
                   .item<double>() +
           std::pow(log_scale / deviation, 2) / 2;
  };
  double low = -15, high = 10;
  while (high - low > 1e-4) {
    const double a = std::lerp(low, high, 0.45), b = std::lerp(low, high, 0.55);
    cost(a) < cost(b) ? high = b : low = a;
  }
  return std::exp(low);
}

at::Tensor AreUnlike(const at::Tensor& queries, const at::Tensor& supports) {
  const at::Tensor x = UnitLength(supports);
  const double count = x.size(0);
  const double usual_cosine =
      (x.sum(0).square().sum().item<double>() - count) / (count * (count - 1));
  return UnitLength(queries).mm(x.t()).amax(1).lt(usual_cosine / 2 + 0.08 +
                                                  0.03 * std::log(count));
}

}  // namespace fsl
