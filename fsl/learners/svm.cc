#include "fsl/learners/svm.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/linalg_inv_ex.h>
#include <ATen/ops/ones_like.h>

#include <cstdint>

namespace fsl {
namespace {

using at::Tensor;

constexpr double kTolerance = 1e-10;
constexpr int kPatience = 8;
constexpr int kMaxPivots = 10000;

// Gives NaN for NaN, which the caller reports as divergence.
Tensor Inverse(const Tensor& matrices) {
  return std::get<0>(at::linalg_inv_ex(matrices));
}

struct Face {
  Tensor dual;         // a, [S, N]
  Tensor multipliers;  // of the bounds, [S, N]; zero where `free`
};

// The minimum with the entries outside `free` held at their bounds. The
// objective separates by class, so the optimality conditions reduce to one
// system for the rows' multipliers nu, at a cost of N S^3 in place of (N S)^3.
Face SolveFace(const Tensor& kernel, const Tensor& one_hot, const Tensor& bound,
               const Tensor& free) {
  const Tensor mask = free.t().to(kernel.scalar_type());  // [N, S]
  const Tensor both = mask.unsqueeze(1) * mask.unsqueeze(2);
  // The inverse of each class's free block of K, padded with zeros.
  const Tensor inverses = Inverse(kernel * both + (1 - mask).diag_embed()) * both;
  const auto solve = [&](const Tensor& right) {
    return inverses.matmul(right.t().unsqueeze(-1)).squeeze(-1).t();
  };
  const Tensor held = bound * (1 - mask.t());
  const Tensor right = one_hot - kernel.matmul(held);
  const Tensor nu = Inverse(inverses.sum(0))
                        .matmul((solve(right) + held).sum(1, /*keepdim=*/true));
  const Tensor dual = held + solve(right - nu);
  return {dual, one_hot - kernel.matmul(dual) - nu};
}

// Block principal pivoting (Judice and Pires): moves all entries that break an
// optimality condition to the other side, or only the last one while that makes
// no progress. A row sums to 0 and its bounds to `cost`, so it keeps a free
// entry and every face is regular.
Tensor FindFreeEntries(const Tensor& kernel, const Tensor& one_hot,
                       const Tensor& bound) {
  Tensor free = at::ones_like(one_hot, at::kBool).contiguous();
  int64_t fewest = free.numel() + 1;
  int patience = kPatience;
  for (int pivot = 0; pivot < kMaxPivots; ++pivot) {
    const Face face = SolveFace(kernel, one_hot, bound, free);
    const Tensor violation =
        ((face.dual - bound) * kernel.diagonal().unsqueeze(1))
            .where(free, -face.multipliers);
    Tensor wrong = violation.gt(kTolerance * kernel.max()).flatten().nonzero().flatten();
    if (wrong.numel() == 0) return free;
    if (wrong.numel() < fewest) {
      fewest = wrong.numel();
      patience = kPatience;
    } else if (patience-- <= 0) {
      wrong = wrong.slice(0, -1);
    }
    free = free.put(wrong, free.take(wrong).logical_not());
  }
  TORCH_CHECK(false, "the SVM still breaks ", fewest, " conditions after ",
              kMaxPivots, " pivots; lower learner.metaoptnet.cost");
}

}  // namespace

Tensor SolveSvmDual(const Tensor& kernel, const Tensor& one_hot, double cost) {
  const Tensor bound = cost * one_hot;
  const Tensor free = FindFreeEntries(kernel.detach(), one_hot, bound);
  return SolveFace(kernel, one_hot, bound, free).dual;
}

}  // namespace fsl
