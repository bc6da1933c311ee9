#include "fsl/learners/svm.h"

#include <ATen/Parallel.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/stack.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "fsl/nn/functions.h"
#include "tests/support/tensors.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor Kernel(const Tensor& x) {
  return x.mm(x.t()) + at::eye(x.size(0), x.options());
}

Tensor Targets(const Tensor& x, int64_t ways) {
  return OneHot(ClassByClass(ways, x.size(0) / ways), ways, x);
}

// A feasible point is optimal if, in each row, only entries with the largest
// slope are below their bounds. `gap` bounds the objective's excess.
void ExpectOptimal(const Tensor& x, int64_t ways, double cost = 0.1) {
  const Tensor y = Targets(x, ways);
  const Tensor a = SolveSvmDual(Kernel(x), y, cost);
  const Tensor slack = cost * y - a;
  const Tensor slope = Kernel(x).mm(a) - y;
  const double gap = Value((slack * (slope.amax(1, true) - slope)).sum());
  EXPECT_GT(Value(slack.min()), -1e-10);
  EXPECT_LT(Value(a.sum(1).abs().max()), 1e-10);
  EXPECT_LT(gap, 1e-7);
}

TEST(Svm, SolvesRandomProblems) {
  for (int i = 0; i < 48; ++i) {
    SCOPED_TRACE(i);
    const int64_t ways = 2 + i % 5;
    const Tensor x = Noise(std::to_string(i), {ways * (1 + i % 7), 2 + i});
    ExpectOptimal(std::pow(4, i % 4 - 1) * (x + i % 2), ways,
                  std::pow(10, i % 3 - 2));
  }
}

TEST(Svm, SolvesAllZeroFeatures) { ExpectOptimal(0 * Noise("x", {25, 8}), 5); }

TEST(Svm, SolvesDuplicates) {
  const Tensor x = 3 * Noise("x", {5, 8});
  ExpectOptimal(x.repeat_interleave(5, 0), 5);  // within classes
  ExpectOptimal(x.repeat({5, 1}), 5);           // across them
  ExpectOptimal(x[0].repeat({25, 1}), 5);
}

TEST(Svm, SolvesLargeNorms) {
  ExpectOptimal(1000 * Noise("x", {25, 64}), 5);
  ExpectOptimal(100 * Noise("x", {25, 4}), 5);
  ExpectOptimal(100 + Noise("x", {25, 64}), 5);
}

// More supports than dimensions make the kernel ill-conditioned.
TEST(Svm, SolvesLargeFeaturesOfLowRank) {
  for (const std::string name : {"a", "b", "c"}) {
    ExpectOptimal(16 * (1 + Noise(name, {25, 8})), 5);
    ExpectOptimal(16 * (1 + Noise(name, {75, 32})), 5);
  }
}

TEST(Svm, SolvesTasksTogetherAsAlone) {
  std::vector<Tensor> kernels;
  for (const int i : {0, 1, 2, 3})
    kernels.push_back(
        Kernel(std::pow(5, i - 1) * (1 + Noise(std::to_string(i), {25, 8}))));
  const Tensor y = Targets(kernels[0], 5);
  const Tensor together = SolveSvmDual(at::stack(kernels), y, 0.1);
  for (const int i : {0, 1, 2, 3})
    EXPECT_TRUE(Near(together[i], SolveSvmDual(kernels[i], y, 0.1), 1e-8));
}

TEST(Svm, GivesNanForNan) {
  const Tensor x = Noise("x", {10, 4});
  x[3].fill_(NAN);
  EXPECT_FALSE(IsFinite(SolveSvmDual(Kernel(x), Targets(x, 5), 0.1)));
}

// With a fixed count of threads, as the programs set it.
TEST(Svm, Solves15Way10ShotOnNonNegativeFeatures) {
  for (const int threads : {2, 1}) {
    at::set_num_threads(threads);
    ExpectOptimal(2 * Noise("x", {150, 32}).abs(), 15);
  }
}

TEST(Svm, GradientMatchesFiniteDifferences) {
  for (const double cost : {0.02, 0.1, 10.0}) {
    EXPECT_TRUE(MatchesFiniteDifferences(
        [&](const Weights& w) {
          const Tensor& x = w.at("x");
          const Tensor a = SolveSvmDual(Kernel(x), Targets(x, 4), cost);
          return (a * Noise("weights", a.sizes())).sum();
        },
        {{"x", 2 * Noise("x", {12, 8})}}))
        << cost;
  }
}

}  // namespace
}  // namespace fsl
