#include "fsl/workflows/sweep.h"

#include "fsl/base/files.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::ContainsRegex;

class SweepTest : public RunnerTest {
 protected:
  absl::Status Run(const std::string& grid, std::vector<uint32_t> seeds = {0}) {
    const std::filesystem::path file = folder / "mine.textproto";
    EXPECT_OK(WriteFileAtomically(file, {ToText(Tiny(more))}));
    out.str("");
    return RunSweep({file, grid, std::move(seeds)}, workspace, view);
  }

  std::string more;  // of the config
};

TEST_F(SweepTest, RunsEveryPointAndSeedAndGrowsOneTable) {
  more = "eval { split: VAL }";
  EXPECT_OK(Run("train.optimizer.rate = 0.1, 0.2; episode.shots=1,2", {0, 1}));
  EXPECT_EQ(Sql("SELECT stage, count(*) FROM runs GROUP BY 1"),
            "eval|8\npretrain|1\ntrain|8");
  EXPECT_EQ(Sql("SELECT count(*), count(DISTINCT variant), max(variant), scale "
                "FROM results"),
            "8|4|episode { shots: 2 } train { optimizer { rate: 0.2 } }|demo");
  EXPECT_THAT(out.str(), ContainsRegex("n=2"));

  EXPECT_OK(Run("dataset=demo_shifted_a"));
  EXPECT_THAT(out.str(), ContainsRegex("rate=0.2, episode.shots=2"));
  EXPECT_THAT(out.str(), ContainsRegex("dataset=demo_shifted_a +\\| [0-9]"));
}

TEST_F(SweepTest, RanksOnValidationClassesAndTestsTheBestAlone) {
  more = "eval { episodes: 20 dataset: 'demo_shifted_a' }";
  EXPECT_OK(Run("train.steps=0,2,9 episode.ways=2,5", {0, 1}));
  EXPECT_EQ(Sql("SELECT column_label, dataset, count(*), max(seeds) FROM "
                "cell_results GROUP BY 1 ORDER BY 1"),
            "test|demo+demo_shifted_a|2|2\nvalidation|demo|6|2");
  EXPECT_EQ(Sql("SELECT config GLOB '*split: VAL*', count(*) FROM runs WHERE "
                "stage = 'eval' GROUP BY 1"),
            "0|4\n1|12");
  // 2 ways are easier, so each number of ways has a best of its own.
  EXPECT_EQ(Sql("SELECT v.mean FROM cell_results AS v JOIN cell_results AS t "
                "USING (row_label) "
                "WHERE v.column_label = 'validation' AND t.column_label = "
                "'test' ORDER BY 1"),
            Sql("SELECT max(mean) FROM cell_results WHERE column_label = "
                "'validation' "
                "GROUP BY substr(row_label, -1) ORDER BY 1"));
}

TEST_F(SweepTest, RefusesABadGridBeforeAnyWork) {
  for (const auto& [grid, words] :
       {std::pair("train.stepz=1,2", "Did you mean \"steps\""),
        {"train.steps", "such as"},
        {"train.steps=1,1", "different values"},
        {"train.steps=1 train.steps=2", "new field"},
        {"train.steps=1,-1", "train.steps=-1: train.steps is -1"},
        {"train.seed=1,2", "--seeds"},
        {"eval.split=VAL,TEST", "ranked on the validation classes"},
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
