// Open constants, from a table's text to its verdicts.

#include "fsl/cluster/cluster.h"
#include "fsl/cost/dry_run.h"
#include "fsl/report/report.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

class TuningTest : public RunnerTest {
 protected:
  // The method has four trials, and the baseline two without its spare ones.
  static constexpr char kTable[] = R"pb(
    base {
      use: [ "scales", "protonet" ]
      open {
        name: "rate"
        field: "train.optimizer.rate"
        candidate: [ "1e30", "0.01" ]
        spare: [ "0.02", "0.03", "0.04" ]
      }
      open {
        field: "objective.llc.gamma"
        candidate: [ "0", "1", "30" ]
      }
    }
    column { label: "1-shot" }
    row {
      label: "Baseline"
      layer {}
    }
    row {
      label: "Method"
      layer {
        use: "strong_views"
        config { objective { kind: LLC } }
      }
    }
    claim {
      text: "It helps"
      compare { row: "Method" than: "Baseline" }
    }
  )pb";

  void Add(const std::string& text) {
    tables[0].table.MergeFrom(TextProto<Table>(text));
  }
  absl::Status RunMine() {
    return RunExperiments(tables, selection, workspace, view);
  }
  // Each cell's open constants, with their candidates.
  std::string Open() const {
    const auto cells = PlanCells(tables, selection);
    if (!cells.ok()) return std::string(cells.status().message());
    std::string text;
    for (const Cell& cell : *cells) {
      for (const auto& [path, value, origin] : Explain(cell)) {
        if (path.starts_with("open "))
          absl::StrAppend(&text, cell.row, ": ", value, "\n");
      }
    }
    return text;
  }

  std::vector<Experiment> tables = {
      {"mine", TextProto<Table>(kTable), Load("table1_mini").presets}};
  Selection selection = {.overrides = Tiny("eval { episodes: 20 }")};
};

TEST_F(TuningTest, TheBaselineGetsAsManyTrials) {
  EXPECT_EQ(Open(),
            "Baseline: 1e30, 0.01, 0.02, 0.03\nMethod: 1e30, 0.01\nMethod: 0, "
            "1, 30\n");
  selection.overrides.Clear();
  tables[0]
      .table.mutable_base()
      ->mutable_open(0)
      ->mutable_spare()
      ->DeleteSubrange(1, 2);
  EXPECT_THAT(
      Open(),
      testing::HasSubstr(
          "Baseline / 1-shot has 3 trials, and another row of that column 4"));
}

TEST_F(TuningTest, AMoreSpecificSettingClosesAConstant) {
  Override(TextProto<RunConfig>("objective { llc { gamma: 2 } }"),
           selection.overrides);
  Add("row { label: 'Fixed' layer { demo { train { optimizer { rate: 0.5 } } } "
      "} }");
  EXPECT_EQ(Open(), "Baseline: 1e30, 0.01\nMethod: 1e30, 0.01\n");
}

TEST_F(TuningTest, RefusesWhatCannotBeTuned) {
  for (const auto& [layer, cause] :
       {std::pair("open { field: 'eval.split' candidate: ['VAL', 'TEST'] }",
                  "belongs to the test"),
        {"open { field: 'train.seed' candidate: ['1', '2'] }",
         "belongs to the test"},
        {"open { name: 'n' candidate: ['one_shot', 'five_shot'] }",
         "belongs to the test"},
        {"open { name: 'n' candidate: ['gamma_0', 'weak_views'] }",
         "set different fields"},
        {"open { name: 'n' candidate: ['gamma_0', 'typo'] }",
         "no preset is called"},
        {"open { field: 'train.step' candidate: ['1', '2'] }",
         "open constant \"train.step\""},
        {"open { field: 'train.ways' candidate: '4' }", "2 to 100"},
        {"open { field: 'train.ways' candidate: ['4', '04'] }", "comes twice"},
        {"open { field: 'train.ways' candidate: ['4', '-1'] }",
         "train.ways = -1"},
        {"open { field: 'train.ways' candidate: ['4', '5'] scale: 'big' }",
         "demo, small or paper"},
        {"trial { train { optimizer { rate: 1 } } }",
         "`trial` sets an open constant"}}) {
    tables[0].table = TextProto<Table>(kTable);
    Add(absl::StrCat("base { ", layer, " }"));
    EXPECT_THAT(Open(), testing::HasSubstr(cause)) << layer;
  }
}

TEST_F(TuningTest, ACandidateThatTheDataCannotServeIsRefusedBeforeAnyWork) {
  Add("base { open { field: 'train.ways' candidate: ['4', '999'] } }");
  EXPECT_THAT(RunMine().message(),
              testing::HasSubstr("trial of train.ways = 999"));
  EXPECT_FALSE(std::filesystem::exists(workspace.database));
}

TEST_F(TuningTest, ChoosesOnValidationAndTestsEachSeedOnce) {
  selection.seeds = {1, 2};
  Add("base { trial { train { ways: 3 } } }");
  EXPECT_OK(RunMine());
  EXPECT_EQ(Sql("SELECT row_label, count(DISTINCT run_id), sum(chosen), "
                "sum(message != '') FROM trials GROUP BY 1"),
            "Baseline|4|1|1\nMethod|4|2|1");
  // Each choice is the first of its best.
  EXPECT_EQ(
      Sql("SELECT position, row_label FROM trials WHERE chosen ORDER BY 1, 2"),
      Sql("SELECT position, row_label FROM (SELECT *, row_number() OVER "
          "(PARTITION BY row_label, "
          "constant ORDER BY mean DESC, position) AS place FROM trials JOIN "
          "run_metrics "
          "USING (run_id) WHERE metric = 'accuracy') WHERE place = 1 ORDER BY "
          "1, 2"));
  EXPECT_EQ(
      Sql("SELECT instr(e.config, 'split: VAL') > 0, e.id IN (SELECT run_id "
          "FROM trials), "
          "instr(t.config, 'ways: 3') > 0, max(t.seed), count(*) FROM runs AS "
          "e JOIN runs AS t "
          "ON t.id = e.parent_id WHERE e.stage = 'eval' GROUP BY 1, 2, 3"),
      "0|0|0|2|4\n1|1|1|0|6");
  EXPECT_EQ(
      Sql("SELECT count(*) FROM cells JOIN runs ON id = train_id JOIN trials "
          "USING (row_label) "
          "WHERE chosen AND instr(config, ': ' || candidate || char(10))"),
      "6");
  EXPECT_EQ(Sql("SELECT count(*) FROM results WHERE metric = 'accuracy'"), "4");
  EXPECT_THAT(out.str(), testing::ContainsRegex("rate = 1e30 +\\| failed"));
  EXPECT_THAT(
      Report(Tracker::OpenReadOnly(workspace.database).value(), {}).value(),
      testing::ContainsRegex(
          "Method takes rate = 0.01, .*from.4.trials.*Baseline"));

  // Both the record and a merge of it keep the trials whole.
  const std::string sql =
      "SELECT position, candidate, chosen, e.id, t.id FROM trials JOIN runs AS "
      "e ON e.id = run_id "
      "JOIN runs AS t ON t.id = e.parent_id ORDER BY row_label, 1";
  Tracker record = Tracker::Open(folder / "record.db").value();
  for (int i = 0; i < 2; ++i)
    EXPECT_OK(record.Merge(workspace.database).status());
  EXPECT_OK(record.Compact());
  EXPECT_EQ(Ask(record, sql), Sql(sql));
}

TEST_F(TuningTest, ANewCandidateMakesTheCellStaleUntilItIsTried) {
  const auto plan = [&] {
    return DescribePlan(tables, selection, workspace).value();
  };
  tables[0].table.mutable_base()->mutable_open(0)->set_candidate(0, "0.005");
  // A pre-training, eight trials, and two tests of trainings among those.
  EXPECT_THAT(plan(),
              testing::HasSubstr("2 cells, 19 distinct runs, 19 to do"));
  EXPECT_OK(RunMine());
  EXPECT_THAT(plan(), testing::HasSubstr("2 cells, 19 distinct runs, 0 to do"));

  selection.only = "Baseline";
  EXPECT_OK(RunMine());
  const std::string sql = "SELECT row_label, stale FROM cell_seeds ORDER BY 1";
  EXPECT_EQ(Sql(sql), "Baseline|0\nMethod|0");
  // Nor does a database that never tried it outdate it.
  Workspace other = workspace;
  other.database = folder / "other.db";
  EXPECT_OK(RunExperiments(tables, selection, other, nullptr));
  EXPECT_OK(
      Tracker::Open(workspace.database).value().Merge(other.database).status());
  EXPECT_EQ(Sql(sql), "Baseline|0\nMethod|0");
  tables[0].table.mutable_base()->mutable_open(1)->set_candidate(2, "3");
  EXPECT_OK(RunMine());
  EXPECT_EQ(Sql(sql), "Baseline|0\nMethod|1");
}

TEST_F(TuningTest, JobsDoNotRunACellUntuned) {
  const auto cells = OpenCells(tables, selection, workspace).value();
  EXPECT_THAT(
      RunJob(tables[0], cells[0], Stage::kPretrain, workspace).message(),
      testing::HasSubstr("has to choose its rate"));
}

TEST_F(TuningTest, TheAuditsTuneEveryRowAlike) {
  for (const auto& [name, trials] :
       {std::pair("audit_mlmt", 9), {"audit_llc", 5}}) {
    for (const std::string scale : {"demo", "small", "paper"}) {
      const auto cells = PlanCells(std::vector{Load(name)}, {.scale = scale});
      ASSERT_EQ(cells.status(), absl::OkStatus());
      for (const Cell& cell : *cells)
        EXPECT_EQ(CountTrials(cell.open), scale == "demo" ? 0 : trials)
            << cell.Label();
    }
  }
}

TEST_F(TuningTest, ValidationAtTheStartKeepsWeightsThatTrainingDoesNotImprove) {
  tables[0].table.mutable_base()->clear_open();
  selection = {
      .only = "Baseline",
      .overrides = Tiny(
          "backbone { frozen_batch_norm: true } train { optimizer { rate: 0 } "
          "validation { at_start: true } }")};
  EXPECT_OK(RunMine());
  EXPECT_EQ(Sql("SELECT step, selected_step FROM step_metrics JOIN runs ON id "
                "= run_id "
                "WHERE stage = 'train' AND metric = 'val/accuracy' ORDER BY 1"),
            "0|0\n2|0");
}

}  // namespace
}  // namespace fsl
