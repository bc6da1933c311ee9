#include "fsl/runner/sweep.h"

#include "fsl/base/files.h"
#include "tests/runner/fixture.h"

namespace fsl {
namespace {

using testing::ContainsRegex;

class SweepTest : public RunnerTest {
 protected:
  absl::Status Run(const std::string& grid, std::vector<uint32_t> seeds = {0}) {
    const std::filesystem::path file = folder / "mine.textproto";
    EXPECT_OK(WriteFileAtomically(file, {ToText(Tiny())}));
    out.str("");
    return RunSweep({file, grid, std::move(seeds)}, workspace, out);
  }
};

TEST_F(SweepTest, RunsEveryPointAndSeedAndGrowsOneTable) {
  EXPECT_OK(Run("train.optimizer.rate = 0.1, 0.2; episode.shots=1,2", {0, 1}));
  EXPECT_EQ(Sql("SELECT stage, count(*) FROM runs GROUP BY 1"),
            "eval|8\npretrain|1\ntrain|8");
  EXPECT_EQ(Sql("SELECT count(*), count(DISTINCT variant), max(variant), scale "
                "FROM results"),
            "8|4|episode { shots: 2 } train { optimizer { rate: 0.2 } }|demo");
  EXPECT_THAT(out.str(), ContainsRegex("n=2.*not validation classes"));

  EXPECT_OK(Run("dataset=demo_shifted_a"));
  EXPECT_THAT(out.str(), ContainsRegex("rate=0.2, episode.shots=2.*"
                                       "dataset=demo_shifted_a +\\| [0-9]"));
}

TEST_F(SweepTest, RefusesABadGridBeforeAnyWork) {
  for (const auto& [grid, words] :
       {std::pair("train.stepz=1,2", "Did you mean \"steps\""),
        {"train.steps", "such as"},
        {"train.steps=1,1", "different values"},
        {"train.steps=1 train.steps=2", "new field"},
        {"train.steps=1,-1", "train.steps=-1: train.steps is -1"},
        {"train.seed=1,2", "--seeds"},
        {"episode.ways=5,50", "episode.ways=50"},
        {"objective.llc.gamma=0,1", "has no effect"}}) {
    EXPECT_THAT(Run(grid), IsError(absl::StatusCode::kInvalidArgument, words));
  }
  EXPECT_THAT(Run("train.steps=1,2", std::vector<uint32_t>(5001)),
              IsError(absl::StatusCode::kInvalidArgument, "the limit"));
  EXPECT_FALSE(std::filesystem::exists(workspace.database));
}

}  // namespace
}  // namespace fsl
