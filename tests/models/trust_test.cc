#include "fsl/workflows/trust.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>
#include <gmock/gmock.h>

#include <set>

#include "fsl/nn/functions.h"

namespace fsl {
namespace {

TEST(CrossValidate, HoldsOutEachSupportOnceAndNeverAWholeClass) {
  const std::vector<int64_t> labels = {0, 0, 1, 2, 2, 2, 2};
  for (const int folds : {2, 5, 7}) {
    int rounds = 0;
    const HeldOut held =
        CrossValidate(labels, folds, [&](auto kept, auto left) {
          std::set<int64_t> classes;
          for (const int64_t i : kept) classes.insert(labels[i]);
          EXPECT_EQ(classes.size(), 3);
          EXPECT_EQ(kept.size() + left.size(), labels.size());
          ++rounds;
          return at::zeros({std::ssize(left), 3});
        });
    EXPECT_EQ(rounds, std::min(folds, 6));
    EXPECT_THAT(held.supports, testing::UnorderedElementsAre(0, 1, 3, 4, 5, 6));
  }
}

TEST(FitLogitScale, MakesTheScoreTheShareOfRightAnswers) {
  const at::Tensor labels = at::arange(1000).ge(800).to(at::kLong);
  const at::Tensor logits = at::zeros({1000, 2});
  logits.select(1, 0).fill_(500);
  EXPECT_NEAR(500 * FitLogitScale(logits, labels, 5), std::log(4), 0.02);
  EXPECT_NEAR(FitLogitScale(logits / 500, labels, 1e-3), 1, 0.01);
}

TEST(AreUnlike, FlagsWhatSharesNothingWithAnySupport) {
  const auto noise = [](int key, int64_t rows) {
    return Gaussian(RandomKey(key), {rows, 400}, at::zeros({}));
  };
  const at::Tensor supports = noise(0, 1) + noise(1, 10);
  EXPECT_FALSE(AreUnlike(supports + noise(2, 10), supports).any().item<bool>());
  EXPECT_TRUE(AreUnlike(noise(3, 50), supports).all().item<bool>());
}

}  // namespace
}  // namespace fsl
