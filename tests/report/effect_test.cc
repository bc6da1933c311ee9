#include "fsl/analysis/effect.h"

#include <cmath>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace fsl {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;

// The expected values in the first two are SciPy's, from `t` and `nct`.
TEST(CriticalT, IsStudents) {
  EXPECT_NEAR(CriticalT(0.05, 1), 12.706204736, 1e-8);
  EXPECT_NEAR(CriticalT(0.05, 2), 4.302652730, 1e-8);
  EXPECT_NEAR(CriticalT(0.002, 2), 22.327124770, 1e-8);
  EXPECT_NEAR(CriticalT(0.05, 3), 3.182446305, 1e-8);
  EXPECT_NEAR(CriticalT(0.01, 4), 4.604094871, 1e-8);
  EXPECT_NEAR(CriticalT(0.001, 9), 4.780912586, 1e-8);
  EXPECT_NEAR(CriticalT(0.05, 100), 1.983971519, 1e-8);
}

TEST(Effect, WithSeedsAloneDetectsWhatATTestDoes) {
  Effect effect{.seeds = 3, .episodes = 100, .seed_variance = 1};
  EXPECT_NEAR(effect.Detectable(0.05), 5.6535, 0.001);
  EXPECT_NEAR(effect.Detectable(0.005), 17.9357, 0.001);
  effect.seeds = 10;
  EXPECT_NEAR(effect.Detectable(0.05), 3.1496, 0.001);
}

TEST(Effect, PartsTheVarianceAsATwoWayAnova) {
  // The mean squares are 12 for seeds, 27 for episodes and 1 for the residual.
  const std::vector<std::vector<double>> table = {
      {1, 3, 5}, {1, 5, 9}, {4, 7, 10}};
  const Effect effect = CrossedEffect(table);
  EXPECT_THAT(effect, FieldsAre(5, 3, 3, DoubleNear(12.0 / 9, 1e-12),
                                DoubleNear((27.0 - 1) / 9, 1e-12)));
  EXPECT_NEAR(effect.HalfWidth(0.05), 4.302652730 * std::sqrt(38.0 / 9), 1e-7);
  EXPECT_NEAR(effect.PValue(effect.HalfWidth(0.02)), 0.02, 1e-9);
  EXPECT_EQ(effect.PValue(-1), 1);
}

TEST(Effect, SeedsThatAgreeByChanceLeaveTheEpisodesInterval) {
  // Each seed's mean is 3, and the episodes' are 1, 2, 3 and 6.
  const std::vector<std::vector<double>> table = {
      {-4, 7, 3, 6}, {6, -3, 3, 6}, {1, 2, 3, 6}};
  EXPECT_NEAR(CrossedEffect(table).HalfWidth(0.05),
              3.182446305 * std::sqrt(14.0 / 3 / 4), 1e-7);
}

TEST(Effect, OfOneSeedIsThePairedInterval) {
  const std::vector<std::vector<double>> table = {{1, 2, 3, 6}};
  EXPECT_NEAR(CrossedEffect(table).HalfWidth(0.05),
              3.182446305 * std::sqrt(14.0 / 3 / 4), 1e-7);
}

TEST(Holm, StepsDownAndStopsAtTheFirstFailure) {
  const auto is = [](double p, double level) {
    return FieldsAre(DoubleNear(p, 1e-12), DoubleNear(level, 1e-12));
  };
  EXPECT_THAT(Holm(std::vector{0.04, 0.01, 0.03, 0.015}, 0.05),
              ElementsAre(is(0.06, 0.025), is(0.04, 0.0125), is(0.06, 0.025),
                          is(0.045, 0.05 / 3)));
}

}  // namespace
}  // namespace fsl
