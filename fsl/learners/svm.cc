#include "fsl/learners/svm.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/ones_like.h>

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

// Of positive definite matrices. Gives NaN for NaN, which the caller reports as
// divergence.
Tensor Inverse(const Tensor& matrices) {
  const Tensor root = at::linalg_solve_triangular(
      std::get<0>(at::linalg_cholesky_ex(matrices)),
      at::eye(matrices.size(-1), matrices.options()), /*upper=*/false);
  return root.mT().matmul(root);
}

// The minimum with the entries outside `free` held at their bounds. The
// objective separates by class, so the optimality conditions reduce to one
// system for the rows' multipliers nu, at a cost of N S^3 in place of (N S)^3.
struct Face {
  Face(const Tensor& kernel, const Tensor& one_hot, const Tensor& bound,
       const Tensor& free)
      : free(free) {
    const Tensor mask = free.mT().to(kernel.scalar_type());  // [T, N, S]
    const Tensor both = mask.unsqueeze(-2) * mask.unsqueeze(-1);
    inverses =
        Inverse(kernel.unsqueeze(-3) * both + (1 - mask).diag_embed()) * both;
    coupling = Inverse(inverses.sum(-3));
    const Tensor held = bound.masked_fill(free, 0);
    const Tensor right = one_hot - kernel.matmul(held);
    const Tensor nu =
        coupling.matmul((Solve(right) + held).sum(-1, /*keepdim=*/true));
    dual = held + Solve(right - nu);
    multipliers = one_hot - kernel.matmul(dual) - nu;
  }

  Tensor Solve(const Tensor& right) const {
    return (inverses * right.mT().unsqueeze(-2)).sum(-1).mT();
  }

  // How the minimum moves if the objective's gradient falls by `push`.
  Tensor Response(const Tensor& push) const {
    return Solve(push - coupling.matmul(Solve(push).sum(-1, /*keepdim=*/true)));
  }

  Tensor free;
  Tensor inverses;     // of each class's free block of K, padded with zeros
  Tensor coupling;     // the inverse of their sum
  Tensor dual;         // a, [T, S, N]
  Tensor multipliers;  // of the bounds, [T, S, N]; zero where `free`
};

// Block principal pivoting (Judice and Pires): moves all entries that break an
// optimality condition to the other side, and gives up once that makes no
// progress. A row sums to 0 and its bounds to `cost`, so it keeps a free entry
// and every face is regular. All tasks pivot together, so that a GPU is waited
// for once a round.
std::optional<Face> Pivot(const Tensor& kernel, const Tensor& one_hot,
                          const Tensor& bound, Tensor free) {
  int64_t fewest = free.numel() + 1;
  for (int stalled = 0; stalled <= kPatience; ++stalled) {
    Face face(kernel, one_hot, bound, free);
    const Tensor violation =
        ((face.dual - bound) * kernel.diagonal(0, -2, -1).unsqueeze(-1))
            .where(free, -face.multipliers);
    const Tensor wrong =
        violation.gt(kTolerance * kernel.amax({-2, -1}, /*keepdim=*/true));
    const auto count = wrong.sum().item<int64_t>();
    if (count == 0) return face;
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
Face OptimalFace(const Tensor& kernel, const Tensor& one_hot, double cost) {
  const Tensor identity = at::eye(kernel.size(-1), kernel.options());
  Tensor free = at::ones_like(one_hot, at::kBool);
  double solved = std::log1p(
      (kernel * identity).sum({-2, -1}).max().item<double>() + 1 / cost);
  std::vector<double> goals = {0};
  for (int attempt = 0;; ++attempt) {
    TORCH_CHECK(attempt < kMaxAttempts,
                "the SVM did not converge; lower learner.metaoptnet.cost");
    const double t = goals.back();
    if (const auto found = Pivot(kernel + std::expm1(t) * identity, one_hot,
                                 cost * one_hot, free)) {
      if (t == 0) return *found;
      free = found->free;
      solved = t;
      goals.pop_back();
    } else {
      goals.push_back((t + solved) / 2);
    }
  }
}

}  // namespace

Tensor SolveSvmDual(const Tensor& kernel, const Tensor& one_hot, double cost) {
  const Tensor held = kernel.detach();
  std::vector<int64_t> shape = kernel.sizes().vec();
  shape.back() = one_hot.size(1);
  const Face face = OptimalFace(held, one_hot.expand(shape), cost);
  // The second term is zero, and has the solution's first derivative.
  return face.dual + face.Response((held - kernel).matmul(face.dual));
}

}  // namespace fsl
