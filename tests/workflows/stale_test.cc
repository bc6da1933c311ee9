// Figures that do not belong together, and records that must not be lost.

#include "fsl/backbones/backbones.h"
#include "fsl/cluster/cluster.h"
#include "fsl/nn/backbone.h"
#include "fsl/weights/checkpoint.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class StaleTest : public RunnerTest {
 protected:
  StaleTest() { base() = Tiny("dataset: 'demo'"); }

  RunConfig& base() { return *mine.table.mutable_base()->mutable_config(); }
  RunConfig& row(int i) {
    return *mine.table.mutable_row(i)->mutable_layer()->mutable_config();
  }
  absl::Status Run(const std::string& only, std::vector<uint32_t> seeds = {0}) {
    out.str("");
    return RunExperiments({&mine, 1}, {.only = only, .seeds = std::move(seeds)},
                          workspace, view);
  }
  std::string Counted() {
    return Sql("SELECT row_label, seeds FROM cell_results ORDER BY 1");
  }
  void Change(const std::string& sql) {
    EXPECT_OK(Database::Open(workspace.database, Database::Access::kWrite)
                  ->Script(sql));
  }
  void GiveWeights(int seed, bool unknown_classes) {
    const Model model =
        MakeBackbone(base().backbone(), 16)->Init(RandomKey(seed));
    EXPECT_OK(
        SaveCheckpoint({.model = model, .unknown_classes = unknown_classes},
                       folder / "start.ckpt"));
    base().clear_pretrain();
    base().mutable_pretrain()->set_weights(folder / "start.ckpt");
  }

  Experiment mine{"mine", TextProto<Table>(R"pb(
                    column { label: "1-shot" }
                    row {
                      label: "A"
                      layer {}
                    }
                    row {
                      label: "B"
                      layer { config { train { steps: 3 } } }
                    }
                  )pb")};
};

TEST_F(StaleTest, AChangedRowIsLeftOutThoughItWasNotAskedFor) {
  EXPECT_OK(Run(""));
  row(1).mutable_train()->set_steps(4);
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Counted(), "A|1");
  EXPECT_THAT(out.str(), ContainsRegex("stale.*again:[ \n]B /"));
  row(1).mutable_train()->set_steps(3);
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Counted(), "A|1\nB|1");
}

TEST_F(StaleTest, SoAreTheOtherRowsAndSeedsOfAChangedBase) {
  EXPECT_OK(Run("", {0, 1}));
  base().mutable_pretrain()->set_seed(1);
  EXPECT_OK(Run("^A", {1}));
  EXPECT_EQ(Sql("SELECT row_label, seed FROM results"), "A|1");
  EXPECT_EQ(Sql("SELECT count(*) FROM cells"), "4");
}

TEST_F(StaleTest, SoAreThoseOfAReplacedFileOfWeights) {
  GiveWeights(1, false);
  EXPECT_OK(Run(""));
  GiveWeights(2, false);
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Counted(), "A|1");
}

TEST_F(StaleTest, SubmittingMakesThemStaleToo) {
  EXPECT_OK(Run(""));
  base().mutable_pretrain()->set_seed(1);
  const Selection one{.only = "^A"};
  EXPECT_OK(PrepareJobs({&mine, 1}, one,
                        OpenCells({&mine, 1}, one, workspace).value(),
                        workspace));
  EXPECT_EQ(Counted(), "");
}

TEST_F(StaleTest, OnlyWeightsOfUnknownClassesAreMarked) {
  const std::string marks = "SELECT may_have_seen_test_classes FROM results";
  GiveWeights(1, true);
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Sql(marks), "1");
  EXPECT_THAT(out.str(),
              ContainsRegex("may have seen the test classes +\\| yes"));
  GiveWeights(2, false);
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Sql(marks), "0");
  // As an upgrade from version 1 leaves it.
  Change("UPDATE runs SET may_have_seen_test_classes = 1");
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Sql(marks), "0");
  EXPECT_THAT(out.str(), Not(HasSubstr("may have seen")));

  base().mutable_eval()->set_split(EvalConfig::ALL);
  base().mutable_eval()->set_allow_training_classes(true);
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Sql(marks), "1");
}

TEST_F(StaleTest, AFinishedRecordOutlastsAnInterruptedRetraining) {
  const std::string record =
      "SELECT status, weights_hash, metric, step, value FROM runs JOIN "
      "step_metrics ON id = run_id WHERE stage = 'pretrain' ORDER BY 3, 4";
  EXPECT_OK(Run("^A"));
  const std::string finished = Sql(record);
  fs::remove_all(workspace.store().folder);
  std::atomic<bool> stop = true;
  workspace.stop = &stop;
  EXPECT_TRUE(absl::IsCancelled(Run("^B")));
  EXPECT_EQ(Sql(record), finished);
  stop = false;
  EXPECT_OK(Run("^B"));
  EXPECT_EQ(Sql(record), finished);
  EXPECT_EQ(Counted(), "A|1\nB|1");
}

TEST_F(StaleTest, SeedsOnOtherPretrainedWeightsAreKeptButNotPooled) {
  EXPECT_OK(Run("^A"));
  // As if another machine had done seed 0, and kept its checkpoints.
  Change(
      "UPDATE runs SET weights_hash = 'f00df00df00d' WHERE stage = 'pretrain';"
      "UPDATE runs SET parent_weights = 'f00df00df00d' WHERE stage = 'train'");
  EXPECT_OK(Run("^A", {1}));
  EXPECT_EQ(Sql("SELECT seed FROM results"), "1");
  EXPECT_EQ(Sql("SELECT cells.seed, runs.status, weights_hash = 'f00df00df00d' "
                "FROM cells JOIN runs ON id = pretrain_id ORDER BY 1"),
            "0|done|1\n1|done|0");
}

TEST_F(StaleTest, EachDatabaseOfAFolderResumesFromItsOwnState) {
  base().mutable_pretrain()->set_epochs(0.2);
  std::atomic<bool> stop = true;  // so each start takes one step
  workspace.stop = &stop;
  for (const char* name : {"a.db", "b.db", "b.db"}) {
    workspace.database = folder / name;
    EXPECT_TRUE(absl::IsCancelled(Run("^A")));
  }
  stop = false;
  for (const auto& [name, step] : {std::pair("a.db", "1"), {"b.db", "2"}}) {
    workspace.database = folder / name;
    EXPECT_OK(Run("^A"));
    EXPECT_EQ(Sql("SELECT max(resumed_step) FROM attempts"), step);
  }
}

TEST_F(StaleTest, ResumesFromAStateThatHasNoDatabasesName) {
  std::atomic<bool> stop = true;
  workspace.stop = &stop;
  EXPECT_TRUE(absl::IsCancelled(Run("^A")));
  const std::string id = Sql("SELECT id FROM runs");
  const Store store = workspace.store();
  fs::rename(store.Unfinished(id), store.folder / (id + ".resume"));
  stop = false;
  EXPECT_OK(Run("^A"));
  EXPECT_EQ(Sql("SELECT max(resumed_step) FROM attempts"), "1");
}

}  // namespace
}  // namespace fsl
