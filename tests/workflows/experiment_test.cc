#include "fsl/base/files.h"
#include "fsl/cost/dry_run.h"
#include "fsl/cost/trial.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(RunnerTest, RunsEveryCellAndThenReusesThem) {
  const Selection all{.overrides = Tiny()};
  EXPECT_OK(RunTable(all));
  const std::string table = out.str();
  EXPECT_THAT(table, HasSubstr("not the papers' experiment"));
  EXPECT_THAT(table, HasSubstr("| FEAT+MLMT (Conv4, paper: WRN) "));
  EXPECT_THAT(table,
              Not(testing::ContainsRegex("no verdict|\\(WRN\\) +\\| [0-9]")));
  // After the table's last row comes only a note and the next step.
  EXPECT_LE(std::ranges::count(table.substr(table.rfind('|')), '\n'), 15);
  EXPECT_EQ(Sql("SELECT count(*), sum(episodes), count(published) FROM results "
                "WHERE metric = 'accuracy'"),
            "32|96|32");
  EXPECT_EQ(Sql("SELECT count(*) FROM runs WHERE stage = 'pretrain'"), "1");
  EXPECT_EQ(Sql("SELECT DISTINCT metric FROM step_metrics WHERE metric GLOB "
                "'loss/[mt]*' ORDER BY 1"),
            "loss/mda\nloss/mkd\nloss/total");

  const std::string attempts = Sql("SELECT count(*) FROM attempts");
  std::filesystem::remove_all(workspace.store().folder);
  EXPECT_OK(RunTable(all));
  EXPECT_EQ(out.str(), table);
  EXPECT_EQ(Sql("SELECT count(*) FROM attempts"), attempts);
}

TEST_F(RunnerTest, KeepsTheBestValidationStep) {
  EXPECT_OK(RunTable(
      {.only = "ProtoNet / 1",
       .overrides =
           Tiny("train { steps: 12 validation { times: 6 episodes: 8 } "
                "optimizer { rate: 0.03 } }")}));
  const std::string points =
      "FROM step_metrics JOIN runs ON id = run_id WHERE stage = 'train' AND "
      "metric = 'val/accuracy'";
  EXPECT_EQ(Sql("SELECT step " + points + " ORDER BY step"),
            "2\n4\n6\n8\n10\n12");
  EXPECT_EQ(Sql("SELECT step = selected_step " + points +
                " ORDER BY value DESC, step LIMIT 1"),
            "1");
}

TEST_F(RunnerTest, ADivergedCellReadsFailedAndCostsNoOther) {
  EXPECT_THAT(
      RunTable({.only = "(Conv4) / 1",
                .overrides = Tiny("learner { inner_loop { rate: 1e6 } }")}),
      IsError(absl::StatusCode::kAborted, "1 of 5 cells failed"));
  EXPECT_THAT(out.str(), HasSubstr("diverged at step 1"));
  EXPECT_EQ(Sql("SELECT row_label FROM cells WHERE status = 'failed'"),
            "MAML (Conv4)");
  EXPECT_EQ(Sql("SELECT count(*), sum(row_label GLOB 'MAML*') FROM results"),
            "4|0");
}

TEST_F(RunnerTest, AFiniteBlowUpOrACollapseReadsFailed) {
  EXPECT_FALSE(
      RunTable({.only = "MAML (Conv4) / 1",
                .overrides = Tiny("learner { inner_loop { rate: 1000 } }")})
          .ok());
  EXPECT_THAT(out.str(), HasSubstr("diverged"));
  EXPECT_FALSE(
      RunTable({.only = "MatchingNet (Conv4) / 1",
                .overrides = Tiny("learner { matchingnet { scale: 1e-30 } } "
                                  "eval { allow_collapse: false }")})
          .ok());
  EXPECT_THAT(out.str(), HasSubstr("collapsed"));
  EXPECT_EQ(Sql("SELECT count(*) FROM results"), "0");
}

TEST_F(RunnerTest, AnUnwritableStoreShowsBeforeTheFirstStep) {
  EXPECT_OK(WriteFileAtomically(workspace.store().folder, {"a file"}));
  EXPECT_THAT(RunTable({.overrides = Tiny()}),
              IsError(absl::StatusCode::kFailedPrecondition, "checkpoints"));
  EXPECT_EQ(Sql("SELECT count(*) FROM step_metrics"), "0");
}

TEST_F(RunnerTest, AnInterruptedRunEndsWithTheSameBits) {
  const Selection cell{.only = "LLC / 1",
                       .overrides = Tiny("train { steps: 4 }")};
  const std::string record =
      "SELECT id, weights_hash, metric, step, value FROM runs LEFT JOIN "
      "step_metrics "
      "ON id = run_id ORDER BY 1, 3, 4";
  EXPECT_OK(RunTable(cell));
  const std::string unbroken = Sql(record);

  workspace.database = folder / "other/fsl.db";
  std::atomic<bool> stop = true;
  workspace.stop = &stop;
  for (int step = 0; step < 2; ++step)
    EXPECT_TRUE(absl::IsCancelled(RunTable(cell)));
  EXPECT_EQ(Sql("SELECT status FROM runs"), "interrupted");
  stop = false;
  EXPECT_OK(RunTable(cell));
  EXPECT_EQ(Sql("SELECT max(resumed_step) FROM attempts"), "2");
  EXPECT_EQ(Sql(record), unbroken);
}

TEST_F(RunnerTest, AnInterruptedEvaluationGoesOnFromItsNextEpisode) {
  const Selection cell{
      .only = "LLC / 1",
      .overrides = Tiny("eval { episodes: 4 views: 2 augment { shift: 2 } }")};
  const std::string record =
      "SELECT *, printf('%!.17g', value) FROM episode_metrics ORDER BY 1, 2, 3";
  EXPECT_OK(RunTable(cell));
  const std::string unbroken = Sql(record);
  const std::string id = Sql("SELECT id FROM runs WHERE stage = 'eval'");

  workspace.database = folder / "other/fsl.db";
  EXPECT_OK(RunTable({.only = cell.only, .overrides = Tiny()}));  // trains
  std::atomic<bool> stop = true;
  workspace.stop = &stop;
  for (int episode = 0; episode < 2; ++episode)
    EXPECT_TRUE(absl::IsCancelled(RunTable(cell)));
  stop = false;
  EXPECT_OK(RunTable(cell));
  const std::string own = " WHERE run_id = '" + id + "'";
  EXPECT_EQ(
      Sql("SELECT resumed_step FROM attempts" + own + " ORDER BY attempt"),
      "0\n1\n2");
  EXPECT_EQ(Sql("SELECT *, printf('%!.17g', value) FROM episode_metrics" + own +
                " ORDER BY 1, 2, 3"),
            unbroken);
  EXPECT_FALSE(std::filesystem::exists(workspace.store().Unfinished(id)));
}

TEST_F(RunnerTest, RetrainsAParentWhoseCheckpointIsGone) {
  EXPECT_OK(RunTable({.only = "ProtoNet / 1", .overrides = Tiny()}));
  std::filesystem::remove_all(workspace.store().folder);
  EXPECT_OK(RunTable(
      {.only = "ProtoNet / 1", .overrides = Tiny("eval { seed: 1 }")}));
  EXPECT_EQ(Sql("SELECT stage, count(*) FROM runs GROUP BY 1"),
            "eval|2\npretrain|1\ntrain|1");
}

TEST_F(RunnerTest, BadInputStopsBeforeAnythingIsWritten) {
  EXPECT_THAT(RunTable({.scale = "small"}),
              IsError(absl::StatusCode::kNotFound,
                      "data import PATH --name=mini_imagenet"));
  EXPECT_THAT(RunTable({.overrides = Tiny("episode { ways: 17 }")}),
              IsError(absl::StatusCode::kInvalidArgument, "16 val classes"));
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(RunnerTest, ThePlanShowsWhatIsSharedDoneAndMissing) {
  const Selection both{.only = "LLC", .overrides = Tiny()};
  EXPECT_OK(Print(DescribePlan(Table1(), both, workspace)));
  EXPECT_THAT(out.str(), HasSubstr("2 cells, 5 distinct runs, 5 to do"));
  EXPECT_TRUE(std::filesystem::is_empty(folder));

  EXPECT_OK(RunTable({.only = "LLC / 1", .overrides = Tiny()}));
  EXPECT_OK(Print(DescribePlan(Table1(), both, workspace)));
  EXPECT_THAT(out.str(), HasSubstr("2 cells, 5 distinct runs, 2 to do"));
  EXPECT_THAT(out.str(), Not(HasSubstr("missing")));
  EXPECT_OK(Print(DescribePlan(
      Table1(), {.scale = "small", .only = "ProtoNet / 1"}, workspace)));
  EXPECT_THAT(out.str(), HasSubstr("missing: mini_imagenet"));
  EXPECT_THAT(out.str(),
              testing::ContainsRegex(
                  "miniImageNet.s size, 3 more runs take about .* GB"));
}

TEST(TryBackbone, FindsTheMemoryThatRecomputingSaves) {
  auto config = TextProto<RunConfig>(
      "input { size: 16 } backbone { kind: WRN wrn { widen: 1 } }");
  const Trial plain = TryBackbone(config, "cpu");
  // The blocks keep 135 numbers for each pixel of the input.
  EXPECT_NEAR(plain.bytes, 4 * 135 * 16 * 16, 0.15 * plain.bytes);
  config.mutable_backbone()->set_recompute(true);
  EXPECT_LT(TryBackbone(config, "cpu").bytes, 0.5 * plain.bytes);
}

}  // namespace
}  // namespace fsl
