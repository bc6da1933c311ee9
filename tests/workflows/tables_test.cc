// The papers' tables as data.

#include <map>
#include <set>

#include "fsl/plan/stages.h"
#include "fsl/proto/objectives.pb.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;

std::vector<Experiment> PaperTables() {
  std::vector<Experiment> tables;
  for (const std::string paper : {"llc", "mlmt"}) {
    for (const auto& file :
         std::filesystem::directory_iterator("experiments/" + paper)) {
      tables.push_back(Load(paper + "/" + file.path().stem().string()));
    }
  }
  return tables;
}

// Equal for cells whose runs are the same.
std::string Runs(const RunConfig& config, Stage last = Stage::kEval) {
  const Pack pack({.size = 84}, nullptr);
  std::string runs;
  for (const Stage stage : Stages(config)) {
    if (stage <= last)
      runs += Canonical(StageConfig(config, stage, pack)) + ";";
  }
  return runs;
}

const Table::Entry* Published(const Experiment& experiment,
                              const std::string& row,
                              const std::string& column) {
  for (const Table::Row& r : experiment.table.row()) {
    for (const Table::Entry& entry : r.entry()) {
      if (r.label() == row && entry.column() == column && entry.has_published())
        return &entry;
    }
  }
  return nullptr;
}

TEST(Tables, AreSoundAtEveryScale) {
  const std::vector<Experiment> tables = PaperTables();
  EXPECT_EQ(tables.size(), 21);
  for (const Experiment& table : tables) {
    for (const std::string scale : {"demo", "small", "paper"}) {
      const auto cells = PlanCells({&table, 1}, {.scale = scale});
      ASSERT_EQ(cells.status(), absl::OkStatus()) << scale;
      for (const Cell& cell : *cells) {
        for (const std::string& name :
             {cell.config.dataset(), TestDataset(cell.config)}) {
          EXPECT_EQ(name.starts_with("demo"), scale == "demo")
              << table.name << " " << name;
        }
        if (cell.config.learner().kind() == "UNICORN_MAML") {
          // Adam would move the shared vector on rounding errors alone.
          EXPECT_EQ(cell.config.train().optimizer().kind(),
                    OptimizerConfig::SGD)
              << scale;
        }
        if (IsTiming(cell.config)) {
          EXPECT_EQ(cell.config.pretrain().epochs(), 0) << scale;
          EXPECT_EQ(cell.config.train().steps(), 0) << scale;
          EXPECT_LE(cell.config.eval().episodes(), 100) << scale;
        } else if (scale == "paper") {
          EXPECT_EQ(cell.config.eval().episodes(), 2000) << table.name;
          EXPECT_GE(cell.config.input().size(), 80) << table.name;
        }
      }
    }
  }
}

TEST(Tables, NoTwoCellsOfATableAreTheSameRun) {
  for (const Experiment& table : PaperTables()) {
    const auto cells = PlanCells({&table, 1}, {.scale = "paper"}).value();
    std::set<std::string> runs;
    for (const Cell& cell : cells) {
      EXPECT_TRUE(runs.insert(Runs(cell.config)).second)
          << table.name << " " << cell.Label();
    }
  }
}

TEST(Tables, AFigureThatAPaperRepeatsIsOneRun) {
  const std::vector<Experiment> tables = PaperTables();
  for (const std::string scale : {"demo", "small", "paper"}) {
    std::map<double, std::vector<std::string>> runs, tuned_runs;
    for (const Experiment& table : tables) {
      // There these two take the constants of MLMT's audit.
      const bool tuned = scale == "small" && (table.name == "mlmt_table2" ||
                                              table.name == "mlmt_table3");
      const auto cells = PlanCells({&table, 1}, {.scale = scale}).value();
      for (const Cell& cell : cells) {
        const Table::Entry* entry = Published(table, cell.row, cell.column);
        if (entry != nullptr)
          (tuned ? tuned_runs : runs)[entry->published()].push_back(
              Runs(cell.config, Stage::kTrain));
      }
    }
    // LLC at 5 shots and at 1, and FEAT, FEAT+MDA, FEAT+MKD and FEAT+MLMT at 1.
    const std::map<double, size_t> repeats = {
        {84.88, 7}, {65.41, 5}, {70.13, 5}, {71.76, 2}, {72.28, 2}, {72.41, 3}};
    for (const auto& [published, count] : repeats) {
      const auto &plain = runs[published], &tuned = tuned_runs[published];
      ASSERT_EQ(plain.size() + tuned.size(), count) << published;
      for (const auto& same : {plain, tuned}) {
        for (const std::string& run : same)
          EXPECT_EQ(run, same[0]) << published;
      }
    }
  }
}

TEST(Tables, Table1MiniIsPartOfTheTwoFullTables) {
  const Experiment mini = Load("table1_mini"), llc = Load("llc/table1"),
                   mlmt = Load("mlmt/table1");
  for (const Table::Row& row : mini.table.row()) {
    const Experiment& full = row.section() == "MLMT" ? mlmt : llc;
    for (const Table::Entry& entry : row.entry()) {
      const Table::Entry* other =
          Published(full, row.label(), "mini " + entry.column());
      ASSERT_NE(other, nullptr) << row.label();
      EXPECT_EQ(other->published(), entry.published()) << row.label();
      EXPECT_EQ(other->published_ci95(), entry.published_ci95()) << row.label();
      if (!row.has_layer()) continue;
      const auto runs = [&](const Experiment& table,
                            const std::string& column) {
        const Selection one{.scale = "paper",
                            .only = "^" + CellLabel(row.label(), column)};
        return Runs(PlanCells({&table, 1}, one).value().at(0).config);
      };
      EXPECT_EQ(runs(mini, entry.column()),
                runs(full, "mini " + entry.column()))
          << row.label();
    }
  }
}

TEST(Tables, TestOnTheViewsThatTheyTrainOn) {
  const auto cells =
      PlanCells(std::vector{Load("llc/table3")}, {.only = "LLC"}).value();
  for (const Cell& cell : cells) {
    const AugmentConfig& augment = cell.config.eval().augment();
    EXPECT_EQ(
        Canonical(augment),
        Canonical(
            cell.config.objective().GetExtension(LlcConfig::llc).augment()));
    EXPECT_EQ(augment.hue(), cell.column.starts_with("strong") ? 0.2 : 0.1);
  }
}

TEST(Tables, TheSelectionIsJudgedOverAllOfThem) {
  const std::vector<Experiment> tables = PaperTables();
  const auto cells =
      PlanCells(tables, {.scale = "small",
                         .datasets = {{"", "mine"}, {"cub", "birds"}},
                         .only = "CUB"})
          .value();
  std::set<std::string> data;
  for (const Cell& cell : cells) data.insert(DataName(cell.config));
  EXPECT_THAT(data, testing::ElementsAre("birds", "mine+birds"));
  EXPECT_THAT(
      PlanCells(tables, {.datasets = {{"cup", "birds"}}}).status().message(),
      HasSubstr("cars, chestx"));
}

TEST(Tables, CalibrationTrainsFromScratchAndTestsOn2000Episodes) {
  for (const char* scale : {"small", "paper"}) {
    const auto cells =
        PlanCells(std::vector{Load("calibration")}, {.scale = scale}).value();
    ASSERT_EQ(cells.size(), 5);
    for (const Cell& cell : cells) {
      EXPECT_THAT(Stages(cell.config),
                  testing::ElementsAre(Stage::kTrain, Stage::kEval));
      EXPECT_EQ(cell.config.eval().episodes(), 2000);
      EXPECT_EQ(cell.config.input().rotated_classes(),
                cell.config.dataset() == "omniglot");
    }
  }
}

TEST_F(RunnerTest, RotatedClassesServeAShapeThatTheOthersCannot) {
  Selection selection{.scale = "small",
                      .datasets = {{"omniglot", "demo"}},
                      .only = "ProtoNet Omniglot 1-shot",
                      .overrides = Tiny("train { ways: 70 }")};
  selection.overrides.clear_pretrain();
  EXPECT_OK(RunTable(selection, "calibration"));
  EXPECT_THAT(out.str(), testing::Not(HasSubstr("pre-trained")));
  selection.overrides.mutable_input()->set_rotated_classes(false);
  EXPECT_THAT(RunTable(selection, "calibration").message(), HasSubstr("64"));
}

TEST_F(RunnerTest, EveryTableRunsForAFewSteps) {
  const std::vector<Experiment> tables = PaperTables();
  RunConfig brief = Tiny(
      "backbone { vit { width: 8 depth: 1 } } objective { mlmt { mda { "
      "scorer_width: 8 } } }");
  brief.mutable_eval()->set_episodes(2);
  EXPECT_OK(RunExperiments(tables, {.overrides = brief}, workspace, view));
  EXPECT_EQ(Sql("SELECT count(DISTINCT experiment), sum(status != 'done') FROM "
                "cells"),
            "21|0");
  EXPECT_EQ(Sql("SELECT max(attempt) FROM attempts"), "1");
  // Every cell has its figure, and every claim its effects.
  EXPECT_THAT(absl::StrReplaceAll(out.str(), {{"| no verdict", ""}}),
              testing::Not(testing::ContainsRegex(
                  "\\| (not run|no [a-z_]+) |Not run|↳[^|]*−[^|]*\\| - ")));

  EXPECT_EQ(Sql("SELECT count(DISTINCT train_id), count(DISTINCT eval_id) FROM "
                "cells WHERE experiment = 'llc_table2'"),
            "11|99");
  EXPECT_EQ(Sql("SELECT count(DISTINCT train_id), count(DISTINCT eval_id) FROM "
                "cells WHERE experiment = 'llc_figure4'"),
            "4|20");
  EXPECT_EQ(Sql("SELECT metric, published FROM results WHERE experiment = "
                "'llc_table5' AND row_label = 'MAML' AND column_label = 'mini "
                "1-shot' ORDER BY 1"),
            "accuracy|NULL\nagreement|NULL\nconsistency|85.88\nconsistency_"
            "centred|NULL\nconsistency_change|NULL\nconsistency_pairwise|NULL");
  EXPECT_EQ(Sql("SELECT DISTINCT unit, mean > 0, episodes FROM results WHERE "
                "experiment = 'llc_table15'"),
            "minutes|1|2");
  EXPECT_THAT(out.str(), HasSubstr("LLC (ViT, paper: ViT-S/16) starts from: "
                                   "VIT, 0.05 epochs of supervised"));

  // Of MLMT's ablation, only the terms with a weight pull the backbone.
  EXPECT_EQ(Sql("SELECT row_label, metric FROM cells JOIN step_metrics ON "
                "run_id = train_id WHERE experiment = 'mlmt_figure3' AND "
                "column_label = 'mini 5-shot' AND metric GLOB "
                "'gradient_norm/m*' AND value > 0 ORDER BY 1, 2"),
            "FEAT+MDA|gradient_norm/mda\nFEAT+MKD|gradient_norm/"
            "mkd\nFEAT+MLMT|gradient_norm/mda\nFEAT+MLMT|gradient_norm/mkd");
  // Watching the test classes leaves the weights as they were.
  EXPECT_EQ(Sql("SELECT count(DISTINCT id), count(DISTINCT weights_hash) FROM "
                "cells JOIN runs ON id = train_id "
                "WHERE row_label = 'FEAT+MDA' AND column_label IN ('5-shot', "
                "'mini 5-shot')"),
            "2|1");

  int figures = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(workspace.figures())) {
    EXPECT_THAT(Content(file),
                testing::StartsWith(
                    file.path().extension() == ".svg" ? "<?xml" : "%PDF"));
    ++figures;
  }
  EXPECT_EQ(figures, 2 * 9);
}

TEST_F(RunnerTest, AMissingDataSetCostsOnlyItsCells) {
  EXPECT_OK(RunTable({.scale = "small",
                      .datasets = {{"", "demo"}, {"cars", "demo_shifted_x"}},
                      .only = "LLC / C",
                      .overrides = Tiny()},
                     "llc/table2"));
  EXPECT_EQ(Sql("SELECT column_label, dataset, status FROM cells"),
            "CUB|demo+cub|missing\nCars|demo+demo_shifted_x|done\nCropDisease|"
            "demo+crop_disease|missing\nChestX|demo+chestx|missing");
  EXPECT_THAT(out.str(), HasSubstr("data import PATH --name=cub"));
}

TEST_F(RunnerTest, AnotherDomainMayNotHoldTheTrainingClasses) {
  EXPECT_THAT(
      RunTable({.datasets = {{"isic", "demo"}}}, "llc/table2"),
      IsError(absl::StatusCode::kInvalidArgument, "is trained on class"));
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

// At the papers' widths and image sizes.
TEST_F(RunnerTest, EachFullSizeBackboneTakesAStep) {
  const auto step = [&](const std::string& table, const std::string& only,
                        const std::string& more) {
    auto config = TextProto<RunConfig>(R"pb(
      dataset: "demo"
      episode { ways: 2 queries: 1 }
      pretrain { epochs: 0 }
      train {
        steps: 1
        validation { times: 0 }
      }
      eval { episodes: 1 allow_collapse: true }
    )pb");
    Override(TextProto<RunConfig>(more), config);
    EXPECT_OK(
        RunTable({.scale = "paper", .only = only, .overrides = config}, table));
  };
  const std::string llc =
      "learner { inner_loop { steps: 1 } } objective { llc { views: 2 } }";
  step("llc/table3", "LLC + MAML / strong 1", llc);
  step("llc/table11", "(ResNet-12) / mini 1", llc);
  step("llc/table11", "(ViT-S/16) / mini 1", llc);
  step("mlmt/table1", "FEAT+MLMT (WRN) / mini 1",
       "backbone { recompute: true }");
  step("mlmt/table1", "FEAT (WRN) / mini 1",
       "backbone { kind: WRN_PREACTIVATION } objective { episodic { "
       "mlmt_sized: false } }");
  EXPECT_EQ(Sql("SELECT count(*) FROM step_metrics WHERE metric = "
                "'gradient_norm' AND value > 0"),
            "5");
}

}  // namespace
}  // namespace fsl
