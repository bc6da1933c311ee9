// Making and comparing tensors, in float64.

#ifndef TESTS_SUPPORT_TENSORS_H_
#define TESTS_SUPPORT_TENSORS_H_

#include <ATen/ops/empty.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsl/nn/model.h"
#include "tests/support/noise.h"

namespace fsl {

inline at::Tensor Noise(std::string_view name, at::IntArrayRef shape) {
  at::Tensor x = at::empty(shape, at::kDouble);
  FillWithNoise(name, std::span(x.data_ptr<double>(), x.numel()));
  return x;
}

inline at::Tensor Integers(const std::vector<int64_t>& values) {
  at::Tensor x = at::empty({std::ssize(values)}, at::kLong);
  std::ranges::copy(values, x.data_ptr<int64_t>());
  return x;
}

// 0, ..., 0, 1, ..., 1, ...
inline at::Tensor ClassByClass(int64_t ways, int64_t each) {
  std::vector<int64_t> labels(ways * each);
  for (int64_t i = 0; i < ways * each; ++i) labels[i] = i / each;
  return Integers(labels);
}

inline double Value(const at::Tensor& x) { return x.item<double>(); }

inline bool IsFinite(const at::Tensor& x) {
  return x.isfinite().all().item<bool>();
}

// The largest difference is at most `tolerance` (1 + the largest of |b|).
inline testing::AssertionResult Near(const at::Tensor& a, const at::Tensor& b,
                                     double tolerance = 1e-9) {
  if (a.sizes() != b.sizes()) {
    return testing::AssertionFailure()
           << "shapes " << c10::str(a.sizes(), " and ", b.sizes());
  }
  const double gap = Value(
      (a.to(at::kCPU, at::kDouble) - b.to(at::kCPU, at::kDouble)).abs().max());
  const double limit = tolerance * (1 + Value(b.abs().max()));
  return testing::AssertionResult(gap <= limit)
         << "they differ by " << gap << " with a limit of " << limit;
}

inline testing::AssertionResult Near(const Weights& a, const Weights& b,
                                     double tolerance = 1e-9) {
  if (a.size() != b.size()) {
    return testing::AssertionFailure()
           << a.size() << " and " << b.size() << " tensors";
  }
  for (const auto& [name, tensor] : a) {
    auto result = Near(tensor, Lookup(b, name), tolerance);
    if (!result) return result << ", in " << name;
  }
  return testing::AssertionSuccess();
}

// The same model in float64, with its weights as leaves of the graph.
inline Model Trainable(const Model& model) {
  const Model wide =
      Map(model, [](const at::Tensor& x) { return x.to(at::kDouble); });
  return {AsVariables(wide.weights), wide.statistics};
}

// Compares autograd with a central difference, along one direction for each
// tensor of `point`.
inline testing::AssertionResult MatchesFiniteDifferences(
    const std::function<at::Tensor(const Weights&)>& f, const Weights& point) {
  constexpr double kStep = 1e-7;
  const Weights variables = AsVariables(point);
  const Weights gradient = Gradient(f(variables), variables);
  for (const auto& [name, x] : point) {
    const at::Tensor direction = Noise("direction " + name, x.sizes());
    const auto at = [&](double step) {
      return Value(
          f(AsVariables(Merge(point, {{name, x + step * direction}}))));
    };
    const double numeric = (at(kStep) - at(-kStep)) / (2 * kStep);
    const double analytic = gradient.contains(name)
                                ? Value((gradient.at(name) * direction).sum())
                                : 0;
    if (!(std::abs(numeric - analytic) <= 1e-6 * (1 + std::abs(numeric)))) {
      return testing::AssertionFailure()
             << name << ": " << analytic << " by autograd, " << numeric
             << " by differences";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace fsl

#endif  // TESTS_SUPPORT_TENSORS_H_
