// How far a classifier can be trusted, from its supports alone.

#ifndef FSL_WORKFLOWS_TRUST_H_
#define FSL_WORKFLOWS_TRUST_H_

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace fsl {

// The logits [H, N] of supports `held`, by a classifier of the supports `kept`.
using HeldOutScorer = std::function<at::Tensor(std::span<const int64_t> kept,
                                               std::span<const int64_t> held)>;

struct HeldOut {
  std::vector<int64_t> supports;
  at::Tensor logits;  // [supports, N]
};
// Holds out each support whose class has another, in at most `folds` rounds.
// `labels` are in order.
HeldOut CrossValidate(std::span<const int64_t> labels, int64_t folds,
                      const HeldOutScorer& score);

// Temperature scaling (Guo et al., 2017): the factor on `logits` [S, N] that
// best explains `labels` [S]. Its logarithm has a normal prior of that
// `deviation` around 0.
double FitLogitScale(const at::Tensor& logits, const at::Tensor& labels,
                     double deviation);

// Which queries [Q, d] are unlike all the supports [S, d]: their best cosine is
// one that an unrelated picture might have with one of so many.
at::Tensor AreUnlike(const at::Tensor& queries, const at::Tensor& supports);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_TRUST_H_
