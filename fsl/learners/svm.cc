#include "fsl/learners/svm.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_inv_ex.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace fsl {
namespace {

using at::Tensor;

constexpr double kTolerance = 1e-10;
constexpr int kPatience = 3;
constexpr int kMaxAttempts = 1000;

// Gives NaN for NaN, which the caller reports as divergence.
Tensor Inverse(const Tensor& matrix) {
  return std::get<0>(at::linalg_inv_ex(matrix));
}

// One at a time: LibTorch spreads a batch over threads, where MKL's own
// threaded LU, used from about 150 rows, can wait for ever for its team.
Tensor Inverses(const Tensor& matrices) {
  std::vector<Tensor> inverses = matrices.unbind();
  for (Tensor& matrix : inverses) matrix = Inverse(matrix);
  return at::stack(inverses);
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
  const Tensor inverses =
      Inverses(kernel * both + (1 - mask).diag_embed()) * both;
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
// optimality condition to the other side, and gives up once that makes no
// progress. A row sums to 0 and its bounds to `cost`, so it keeps a free entry
// and every face is regular.
std::optional<Tensor> Pivot(const Tensor& kernel, const Tensor& one_hot,
                            const Tensor& bound, Tensor free) {
  int64_t fewest = free.numel() + 1;
  for (int stalled = 0; stalled <= kPatience; ++stalled) {
    const Face face = SolveFace(kernel, one_hot, bound, free);
    const Tensor violation =
        ((face.dual - bound) * kernel.diagonal().unsqueeze(1))
            .where(free, -face.multipliers);
    const Tensor wrong = violation.gt(kTolerance * kernel.max());
    const auto count = wrong.sum().item<int64_t>();
    if (count == 0) return free;
    if (count < fewest) {
      fewest = count;
      stalled = -1;
    }
    free = free.logical_xor(wrong);
  }
  return std::nullopt;
}

// Pivoting stalls on an ill-conditioned kernel unless it starts close by. It
// then starts from the solution for K + (e^t - 1) I, halving the way in t from
// the last problem solved. At a large t every entry is free.
Tensor FindFreeEntries(const Tensor& kernel, const Tensor& one_hot,
                       double cost) {
  const Tensor identity = at::eye(kernel.size(0), kernel.options());
  Tensor free = at::ones_like(one_hot, at::kBool);
  double solved = std::log1p(kernel.trace().item<double>() + 1 / cost);
  std::vector<double> goals = {0};
  for (int attempt = 0; !goals.empty(); ++attempt) {
    TORCH_CHECK(attempt < kMaxAttempts,
                "the SVM did not converge; lower learner.metaoptnet.cost");
    const double t = goals.back();
    if (const auto found = Pivot(kernel + std::expm1(t) * identity, one_hot,
                                 cost * one_hot, free)) {
      free = *found;
      solved = t;
      goals.pop_back();
    } else {
      goals.push_back((t + solved) / 2);
    }
  }
  return free;
}

}  // namespace

Tensor SolveSvmDual(const Tensor& kernel, const Tensor& one_hot, double cost) {
  const Tensor free = FindFreeEntries(kernel.detach(), one_hot, cost);
  return SolveFace(kernel, one_hot, cost * one_hot, free).dual;
}

}  // namespace fsl
