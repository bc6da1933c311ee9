// How often verdicts are wrong, on made-up results whose truth is known.

#include <algorithm>

#include "fsl/analysis/findings.h"
#include "fsl/base/random.h"
#include "gtest/gtest.h"

namespace fsl {
namespace {

constexpr int kEpisodes = 100;

// Of a difference in accuracy; all but the first are deviations.
struct World {
  double truth = 0, seed = 0, episode = 0, residual = 0;
};

Finding Simulate(const World& world, int seeds, RandomStream& random) {
  std::vector<double> by_episode(kEpisodes);
  for (double& value : by_episode) value = world.episode * random.Normal();
  std::vector<std::vector<double>> table(seeds, by_episode);
  for (std::vector<double>& row : table) {
    const double luck = world.seed * random.Normal();
    for (double& value : row)
      value += world.truth + luck + world.residual * random.Normal();
  }
  return {.contrasts = {{.effect = CrossedEffect(table)}}};
}

// The share of tables, each of `claims` claims, with any firm verdict.
double ShareWithAVerdict(const World& world, int seeds, int claims,
                         int tables) {
  RandomStream random{RandomKey(seeds).Fork(claims)};
  int count = 0;
  for (int i = 0; i < tables; ++i) {
    std::vector<Finding> findings(claims);
    for (Finding& finding : findings) finding = Simulate(world, seeds, random);
    Judge(findings);
    count += std::ranges::any_of(findings, [](const Finding& finding) {
      return finding.verdict != Verdict::kInconclusive;
    });
  }
  return static_cast<double>(count) / tables;
}

TEST(Simulation, EqualMethodsGetAFirmVerdictInAtMostOneTableOfTwenty) {
  for (const World& world : {World{0, 2, 4, 4}, World{0, 0.5, 4, 4},
                             World{0, 0, 6, 1}, World{0, 0, 0, 5}}) {
    for (const auto& [seeds, claims] : {std::pair(3, 1), {3, 8}, {5, 1}}) {
      const double share = ShareWithAVerdict(world, seeds, claims, 1000);
      RecordProperty(
          absl::StrCat("deviations_", world.seed, "_", world.episode, "_",
                       world.residual, "_seeds_", seeds, "_claims_", claims),
          absl::StrCat(share));
      // 5%, and two and a half standard errors of the simulation.
      EXPECT_LE(share, 0.067) << world.seed << " " << seeds << " " << claims;
    }
  }
}

TEST(Simulation, IsNotSafeByBeingBlind) {
  EXPECT_GE(ShareWithAVerdict({0, 2, 0, 1}, 3, 1, 1000), 0.033);
  EXPECT_GE(ShareWithAVerdict({4, 0.5, 4, 4}, 3, 1, 200), 0.95);
}

TEST(Simulation, TheDetectableEffectIsFoundFourTimesInFive) {
  World world{0, 0.5, 4, 4};
  const Effect exact{.seeds = 3,
                     .episodes = kEpisodes,
                     .seed_variance = (0.25 + 16.0 / kEpisodes) / 3,
                     .episode_variance = 16.0 / kEpisodes};
  world.truth = exact.Detectable(kFamilyLevel);
  EXPECT_NEAR(ShareWithAVerdict(world, 3, 1, 1000), 0.8, 0.04);
}

TEST(Simulation, EpisodesAloneWouldUsuallyTellEqualMethodsApart) {
  RandomStream random{RandomKey(1)};
  int apart = 0;
  for (int i = 0; i < 1000; ++i) {
    const Effect one = *Simulate({0, 2, 4, 4}, 1, random).contrasts[0].effect;
    apart += std::abs(one.mean) > one.HalfWidth(kFamilyLevel);
  }
  EXPECT_GT(apart, 500);
}

}  // namespace
}  // namespace fsl
