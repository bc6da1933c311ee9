#include "fsl/tracking/tracker.h"

#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "fsl/tracking/statistics.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using enum absl::StatusCode;
using Points = std::vector<StepMetric>;

TEST(StatisticsTest, EpisodesUseThePopulationDeviationAndSeedsTheSampleOne) {
  const std::vector<double> values = {2, 4, 4, 4, 5, 5, 7, 9};
  EXPECT_DOUBLE_EQ(MeanWithInterval(values).mean, 5);
  EXPECT_DOUBLE_EQ(MeanWithInterval(values).ci95, 1.96 * 2 / std::sqrt(8));
  EXPECT_DOUBLE_EQ(SampleDeviation(values), std::sqrt(32.0 / 7));
  EXPECT_TRUE(std::isnan(SampleDeviation(std::vector{1.0})));
}

class TrackerTest : public testing::Test {
 protected:
  void SetUp() override { WriteExample(tracker_); }
  RunRecord Find(const std::string& id) {
    return tracker_.FindRun(id).value().value();
  }

  const std::filesystem::path folder_ = FreshFolder();
  Tracker tracker_ = Tracker::Open(folder_ / "fsl.db").value();
};

TEST_F(TrackerTest, ReadsARunBack) {
  const auto time = testing::MatchesRegex("[0-9-]{10}T[0-9:]{8}Z");
  const RunRecord run = Find("aa02");
  EXPECT_THAT(std::tie(run.id, run.stage, run.parent_id, run.summary,
                       run.config, run.seed, run.dataset, run.data_fingerprint,
                       run.numerics_version, run.departures),
              FieldsAre("aa02", Stage::kTrain, "aa01", "LLC, CONV4",
                        "train {\n  steps: 3\n}\n", 0, "mini", "f1", 1,
                        ElementsAre("Crops come from 84-pixel files.")));
  EXPECT_THAT(run.provenance, FieldsAre("c0ffee", true,
                                        ElementsAre(Pair("libtorch", "2.1"),
                                                    Pair("sqlite", "3")),
                                        "node1", "cpu", "Zen", "AVX2", 4));
  EXPECT_THAT(
      std::tie(run.status, run.message, run.weights_hash, run.selected_step,
               run.started_at, run.ended_at, run.seconds),
      FieldsAre(RunStatus::kDone, "", "beef", 2, time, time, 1.5));
  EXPECT_THAT(
      tracker_.EpisodeMetrics("bb03").value(),
      ElementsAre(
          FieldsAre("accuracy", "percent", ElementsAre(40, 60, 40, 60)),
          FieldsAre("consistency", "percent", ElementsAre(79, 81, 79, 81))));
  EXPECT_FALSE(tracker_.FindRun("aa").value().has_value());
}

TEST_F(TrackerTest, ResolvesOnlyAUniquePrefix) {
  EXPECT_EQ(tracker_.ResolveRun("b").value().id, "bb03");
  EXPECT_THAT(tracker_.ResolveRun("aa").status(),
              IsError(kInvalidArgument, "aa01, aa02"));
  for (const char* prefix : {"c", "", "b%", "b_03", "' OR 1 --"}) {
    EXPECT_THAT(tracker_.ResolveRun(prefix).status(),
                IsError(kNotFound, "fsl runs"));
  }
}

TEST_F(TrackerTest, ResumingDoublesNothingAndKeepsEachAttempt) {
  RunRecord run = ExampleRun("aa02");
  run.provenance.host = "node2";
  EXPECT_OK(tracker_.BeginRun(run, 2));
  EXPECT_EQ(Find("aa02").status, RunStatus::kRunning);
  EXPECT_EQ(Find("aa02").ended_at, "");
  EXPECT_OK(tracker_.LogSteps("aa02", Points{{2, "loss/total", NAN}}));
  EXPECT_EQ(Ask(tracker_, "SELECT metric, step, value FROM step_metrics"),
            "loss/total|1|1.5\nloss/total|2|NULL\nval/accuracy|2|55");
  EXPECT_TRUE(std::isnan(tracker_.StepMetrics("aa02").value()[1].value));

  RunOutcome outcome;
  outcome.status = RunStatus::kInterrupted;
  outcome.seconds = 2;
  EXPECT_OK(tracker_.EndRun("aa02", outcome));
  EXPECT_EQ(Find("aa02").status, RunStatus::kInterrupted);
  EXPECT_EQ(Find("aa02").seconds, 3.5);
  EXPECT_EQ(Find("aa02").provenance.host, "node1");
  EXPECT_EQ(tracker_.Attempts("aa02").value().at(1).provenance.host, "node2");

  EXPECT_OK(tracker_.BeginRun(run, 0));
  EXPECT_EQ(Find("aa02").provenance.host, "node2");
  EXPECT_THAT(tracker_.StepMetrics("aa02").value(), IsEmpty());
}

TEST_F(TrackerTest, BeginningAgainDropsResults) {
  EXPECT_OK(tracker_.BeginRun(ExampleRun("bb03", Stage::kEval), 0));
  EXPECT_EQ(Ask(tracker_, "SELECT * FROM episode_metrics"), "");
  EXPECT_EQ(Ask(tracker_, "SELECT * FROM results"), "");
}

TEST_F(TrackerTest, ARefusedWriteChangesNothing) {
  const std::string before = Content(folder_ / "fsl.db");
  EXPECT_THAT(tracker_.EndRun("bb03", Accuracies({1, NAN})),
              IsError(kInternal, "not finite"));
  EXPECT_THAT(tracker_.EndRun("bb03", Accuracies({})),
              IsError(kInternal, "empty"));
  EXPECT_THAT(tracker_.EndRun("zz", {}), IsError(kNotFound, "zz"));
  EXPECT_THAT(tracker_.LogSteps("zz", Points{{1, "loss", 1}}),
              IsError(kNotFound, "zz"));
  Table twice = ExampleTable();
  twice.add_row()->set_label("LLC");
  EXPECT_THAT(tracker_.SaveTable("table1", twice),
              IsError(kInvalidArgument, "row 'LLC'"));
  EXPECT_EQ(Content(folder_ / "fsl.db"), before);
  EXPECT_EQ(tracker_.EpisodeMetrics("bb03").value().size(), 2);
}

TEST_F(TrackerTest, TheViewHasTheContractsColumnsAndOnlyFinishedCells) {
  CellRecord failed = ExampleCell("MAML", "1-shot");
  failed.status = CellStatus::kFailed;
  failed.eval_id = "bb03";
  EXPECT_OK(tracker_.SaveCell(failed));
  EXPECT_THAT(tracker_.Query("SELECT * FROM results").value().columns,
              ElementsAre("experiment", "row_label", "column_label", "scale",
                          "variant", "dataset", "data_fingerprint",
                          "numerics_version", "seed", "metric", "unit", "mean",
                          "ci95", "episodes", "published", "run_id", "backbone",
                          "may_have_seen_test_classes", "transductive"));
  EXPECT_EQ(Ask(tracker_, "SELECT * FROM results ORDER BY metric"),
            "table1|LLC|1-shot|small||mini|f1|1|0|"
            "accuracy|percent|50|9.8|4|68.25|bb03||0|0\n"
            "table1|LLC|1-shot|small||mini|f1|1|0|"
            "consistency|percent|80|0.98|4|NULL|bb03||0|0");
}

TEST_F(TrackerTest, ACellReplacesItselfAndAMissingOneButNotOtherData) {
  CellRecord cell = ExampleCell("LLC", "1-shot");
  cell.status = CellStatus::kMissing;
  cell.data_fingerprint = "";
  const std::string sql =
      "SELECT data_fingerprint, status FROM cells ORDER BY 1";
  EXPECT_OK(tracker_.SaveCell(cell));
  EXPECT_EQ(Ask(tracker_, sql), "|missing\nf1|done");
  cell.data_fingerprint = "f2";
  cell.status = CellStatus::kFailed;
  EXPECT_OK(tracker_.SaveCell(cell));
  cell.status = CellStatus::kDone;
  EXPECT_OK(tracker_.SaveCell(cell));
  EXPECT_EQ(Ask(tracker_, sql), "f1|done\nf2|done");
}

TEST_F(TrackerTest, SavingATableReplacesItWholeAndKeepsItsCells) {
  Table table = ExampleTable();
  table.mutable_row(0)->set_label("'); DROP TABLE runs; -- é");
  table.mutable_row(2)->mutable_entry(0)->set_published(70);
  EXPECT_OK(tracker_.SaveTable("table1", table));
  EXPECT_EQ(tracker_.LoadTable("table1").value().SerializeAsString(),
            table.SerializeAsString());
  EXPECT_EQ(Ask(tracker_,
                "SELECT row_label, quoted, mean, ci95 FROM table_rows JOIN "
                "published USING (experiment, row_label) ORDER BY position"),
            "'); DROP TABLE runs; -- é|1|43.5|NULL\nLLC|0|70|0.2");
  EXPECT_EQ(Ask(tracker_, "SELECT max(published) FROM results"), "70");
}

TEST_F(TrackerTest, AQueryOnlyReads) {
  const std::string before = Content(folder_ / "fsl.db");
  const std::string other = "'" + (folder_ / "other.db").string() + "'";
  for (const std::string& sql : std::vector<std::string>{
           "DELETE FROM cells", "DELETE FROM cells RETURNING *",
           "CREATE TEMP TABLE t (x)", "PRAGMA user_version = 7",
           "PRAGMA journal_mode = WAL", "BEGIN", "ATTACH " + other + " AS o",
           "VACUUM INTO " + other}) {
    EXPECT_THAT(Ask(tracker_, sql), HasSubstr("read-only")) << sql;
  }
  for (const char* sql : {"", "-- none", "SELECT 1; DELETE FROM cells"}) {
    EXPECT_THAT(Ask(tracker_, sql), HasSubstr("exactly one")) << sql;
  }
  EXPECT_EQ(Content(folder_ / "fsl.db"), before);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "other.db"));
  EXPECT_EQ(Ask(tracker_, "SELECT ';', x'00ff'; -- done"), ";|00ff");
  EXPECT_THAT(Ask(tracker_, "SELECT nope"), HasSubstr("no such column: nope"));
}

}  // namespace
}  // namespace fsl
