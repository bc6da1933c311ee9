#include "fsl/packs/demo.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/proto/objectives.pb.h"
#include "fsl/tracking/identity.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr auto kConfig = TextProto<RunConfig>;

absl::StatusOr<std::vector<Cell>> Plan(const Selection& selection) {
  return PlanCells(Table1(), selection);
}

std::string Refusal(const Selection& selection) {
  return std::string(Plan(selection).status().message());
}

// Only the description of a pack: 20 classes in each split.
Pack Described(int64_t images_each = 600, int classes_each = 20) {
  PackInfo info{.fingerprint = "f1", .size = 84, .largest_source = 84};
  for (int c = 0; c < 3 * classes_each; ++c) {
    info.classes.push_back({"c" + std::to_string(c),
                            static_cast<Split>(c / classes_each),
                            c * images_each, images_each});
  }
  return {info, nullptr};
}

TEST(PlanCells, Table1IsSoundAtEveryScale) {
  for (const char* scale : {"demo", "small", "paper"}) {
    EXPECT_EQ(Plan({.scale = scale}).value().size(),
              scale == std::string("demo") ? 32 : 62);
  }
}

TEST(PlanCells, TheCpuScalesShareOnePretraining) {
  for (const char* scale : {"demo", "small"}) {
    const std::vector<Cell> cells =
        Plan({.scale = scale, .seeds = {0, 1}}).value();
    std::set<std::string> ids;
    for (const Cell& cell : cells) {
      if (cell.config.pretrain().has_objective()) continue;  // the method
      ids.insert(
          DescribeRun(cell.config, Stage::kPretrain, Described(), nullptr).id);
    }
    EXPECT_EQ(ids.size(), 1);
  }
}

TEST(PlanCells, PaperScaleIsThePapersProtocol) {
  const RunConfig llc =
      Plan({.scale = "paper", .only = "LLC / 5"}).value().at(0).config;
  EXPECT_EQ(llc.dataset(), "mini_imagenet");
  EXPECT_EQ(llc.backbone().kind(), BackboneConfig::RESNET12);
  EXPECT_EQ(llc.learner().inner_loop().steps(), 20);
  EXPECT_EQ(
      llc.objective().GetExtension(LlcConfig::llc).augment().min_crop_area(),
      0.5);
  EXPECT_EQ(llc.eval().episodes(), 2000);
  for (const char* row : {"FEAT (WRN) / 5", "FEAT+MLMT (WRN) / 5"}) {
    const RunConfig feat =
        Plan({.scale = "paper", .only = row}).value().at(0).config;
    EXPECT_EQ(feat.backbone().kind(), BackboneConfig::WRN);
    EXPECT_EQ(feat.input().size(), 80);
    EXPECT_EQ(ToOneLine(TrainingDemand(feat).episode),
              "ways: 15 shots: 10 queries: 30");
  }
}

TEST(PlanCells, TheMoreSpecificSettingWins) {
  const Experiment mine{
      "mine", TextProto<Table>(R"pb(
        base { use: "six_hundred" }
        column { label: "x" }
        column {
          label: "y"
          layer { config { train { steps: 3 } } }
        }
        row {
          label: "plain"
          layer {}
        }
        row {
          label: "own"
          layer {
            use: "six_hundred"
            config { train { steps: 2000 } }
          }
          entry {
            column: "y"
            layer {
              config { train { steps: 4 } }
              small { train { steps: 5 } }
            }
          }
        }
      )pb"),
      TextProto<Presets>("preset { name: 'six_hundred' layer { small { train { "
                         "steps: 600 } } } }")};
  const auto cells = PlanCells({&mine, 1}, {.scale = "small"}).value();
  std::vector<int> steps;
  steps.reserve(cells.size());
  for (const Cell& cell : cells) steps.push_back(cell.config.train().steps());
  EXPECT_THAT(steps, testing::ElementsAre(600, 3, 2000, 5));
}

TEST(PlanCells, ProtoMamlTakesItsPresetsInnerSteps) {
  for (const char* scale : {"demo", "small", "paper"}) {
    const RunConfig config =
        Plan({.scale = scale, .only = "ProtoMAML"}).value()[0].config;
    EXPECT_EQ(config.learner().inner_loop().steps(), 5) << scale;
  }
}

TEST(PretrainValidation, StopsGrowingWithTheClasses) {
  EXPECT_EQ(PretrainValidationShape({}, Described(600, 16)).ways(), 16);
  EXPECT_EQ(PretrainValidationShape({}, Described(600, 2000)).ways(), 100);
}

TEST(RunIds, FollowTheValuesAndNotTheDefaults) {
  const auto id = [](const std::string& mda) {
    return DescribeRun(
               kConfig("objective { kind: MLMT mlmt { mda { " + mda + " } } }"),
               Stage::kTrain, Described(), nullptr)
        .id;
  };
  // As the first release stored its default, without a word on the rise.
  const std::string released = RunId(
      {.stage = Stage::kTrain,
       .config = absl::StrReplaceAll(
           DescribeRun(kConfig("objective { kind: MLMT }"), Stage::kTrain,
                       Described(), nullptr)
               .config,
           {{"reversal: 0.1", "reversal: 1"}, {"reversal_rise: TANH", ""}}),
       .data_fingerprint = "f1",
       .numerics_version = kNumericsVersion});
  EXPECT_NE(id(""), released);
  EXPECT_EQ(id(""), id("reversal: 0.1 reversal_rise: TANH"));
  EXPECT_EQ(id("reversal: 1 reversal_rise: LINEAR"), released);
  EXPECT_EQ(id("weight: 0"), id("weight: 0 reversal: 1 reversal_rise: LINEAR"));
}

TEST(PlanCells, ACaretAnchorsTheChoice) {
  EXPECT_EQ(Plan({.only = "MAML / 1"}).value().size(), 2);
  EXPECT_EQ(Plan({.only = "^MAML / 1"}).value().size(), 1);
  EXPECT_EQ(Plan({.only = "^FEAT (Conv4, paper: WRN)"}).value().size(), 2);
}

TEST(PlanCells, ReplacesDataSets) {
  EXPECT_EQ(Plan({.datasets = {{"", "mine"}}}).value()[0].config.dataset(),
            "mine");
  EXPECT_EQ(Plan({.datasets = {{"mini_imagenet", "mine"}}})
                .value()[0]
                .config.dataset(),
            "mine");
  EXPECT_THAT(Refusal({.datasets = {{"cub", "mine"}}}),
              HasSubstr("It uses mini_imagenet"));
}

TEST(PlanCells, RefusesWhatCannotWorkOrHasNoEffect) {
  EXPECT_THAT(Refusal({.scale = "huge"}), HasSubstr("demo, small or paper"));
  EXPECT_THAT(Refusal({.only = "SNAIL"}), HasSubstr("LLC / 1-shot"));
  EXPECT_THAT(Refusal({.overrides = kConfig("objective { kind: MLMT }")}),
              AllOf(HasSubstr("MAML / 1-shot"), HasSubstr("UNICORN_MAML")));
  for (const char* unsound :
       {"train { optimizer { schedule { kind: MILESTONES } } }",
        "eval { augment { min_blur_sigma: 1 } }",
        "pretrain { epochs: 0 batch_size: 8 }",
        "pretrain { weights: 'w' epochs: 3 }", "backbone { recompute: true }",
        "backbone { kind: VIT vit { heads: 5 } }",
        "eval { grad_cam_episodes: 1 }",
        "objective { kind: LLC llc { on_latents: true } }"}) {
    EXPECT_NE(Refusal({.overrides = kConfig(unsound)}), "") << unsound;
  }
  const RunConfig gamma = kConfig("objective { llc { gamma: 0 } }");
  EXPECT_EQ(Refusal({.overrides = gamma}), "");
  EXPECT_THAT(Refusal({.only = "FEAT", .overrides = gamma}),
              HasSubstr("objective.llc.gamma has no effect"));
}

TEST(PlanCells, RefusesAnUnsoundTable) {
  const auto refusal = [](const std::string& rows) {
    const auto presets =
        TextProto<Presets>("preset { name: 'loop' layer { use: 'loop' } }");
    return std::string(
        PlanCells(std::vector{Experiment{
                      "t", TextProto<Table>("column { label: 'c' } " + rows),
                      presets}},
                  {})
            .status()
            .message());
  };
  EXPECT_THAT(refusal("row { label: 'a' } row { label: 'a' }"),
              HasSubstr("two rows"));
  EXPECT_THAT(refusal("row { entry { column: 'd' } }"), HasSubstr("no column"));
  EXPECT_THAT(refusal("row { layer { use: 'x' } }"), HasSubstr("no preset"));
  EXPECT_THAT(refusal("row { layer { use: 'loop' } }"),
              HasSubstr("uses itself"));
}

TEST(RunId, DependsOnItsOwnStageTheDataAndTheParent) {
  const RunRecord parent{.id = "p", .weights_hash = "w"};
  const auto id = [&](const std::string& config, Stage stage) {
    return DescribeRun(kConfig(config), stage, Described(), &parent).id;
  };
  const std::string plain = id("", Stage::kTrain);
  for (const char* same :
       {"dataset: 'other'", "eval { episodes: 5 }", "input { size: 84 }",
        "train { steps: 1000 }", "objective { llc { gamma: 3 } }"}) {
    EXPECT_EQ(id(same, Stage::kTrain), plain) << same;
  }
  for (const char* other : {"train { seed: 1 }", "episode { shots: 5 }",
                            "objective { kind: LLC }"}) {
    EXPECT_NE(id(other, Stage::kTrain), plain) << other;
    EXPECT_EQ(id(other, Stage::kPretrain), id("", Stage::kPretrain)) << other;
  }
  EXPECT_EQ(id("backbone { kind: WRN recompute: true }", Stage::kTrain),
            id("backbone { kind: WRN }", Stage::kTrain));
  EXPECT_EQ(id("learner { kind: MAML } eval { inner_steps: 20 }", Stage::kEval),
            id("learner { kind: MAML }", Stage::kEval));
  const RunRecord retrained{.id = "p", .weights_hash = "v"};
  EXPECT_NE(DescribeRun({}, Stage::kTrain, Described(), &retrained).id, plain);
  EXPECT_NE(DescribeRun({}, Stage::kTrain, MakeDemoPack(), &parent).id, plain);
  // Stored runs are found by this, so only a new numerics version may change
  // it.
  EXPECT_EQ(plain, "d4975b6e9fc10893");
}

TEST(Departures, NameWhatThePackCannotServe) {
  const RunConfig llc =
      Plan({.scale = "paper", .only = "LLC / 5"}).value().at(0).config;
  EXPECT_THAT(DescribeRun(llc, Stage::kTrain, Described(), nullptr).departures,
              testing::ElementsAre(HasSubstr("at most 84 pixels"),
                                   HasSubstr("Random crops")));
  EXPECT_EQ(
      DescribeRun(llc, Stage::kEval, Described(), nullptr).departures.size(),
      1);
}

TEST(CheckData, NamesTheClassAndTheCounts) {
  const auto refusal = [](const std::string& config, Stage stage,
                          int64_t images) {
    return std::string(
        CheckData(kConfig(config), stage, Described(images)).message());
  };
  EXPECT_EQ(refusal("episode { shots: 5 }", Stage::kEval, 20), "");
  EXPECT_THAT(refusal("episode { shots: 5 }", Stage::kEval, 5),
              AllOf(HasSubstr("\"c40\""), HasSubstr("has 5 images"),
                    HasSubstr("needs 20")));
  EXPECT_THAT(refusal("objective { kind: MLMT }", Stage::kTrain, 31),
              HasSubstr("needs 32"));
  EXPECT_THAT(refusal("objective { kind: MLMT } episode { ways: 7 }",
                      Stage::kTrain, 600),
              AllOf(HasSubstr("20 train classes"), HasSubstr("needs 21")));
  EXPECT_THAT(refusal("input { size: 15 }", Stage::kEval, 600),
              HasSubstr("at least 16 pixels"));
  EXPECT_THAT(refusal("backbone { kind: VIT }", Stage::kEval, 600),
              HasSubstr("does not divide the input's 84"));
  EXPECT_THAT(refusal("train { monitor { times: 1 } }", Stage::kTrain, 31),
              HasSubstr("train.monitor needs 32"));
  EXPECT_EQ(
      refusal("episode { ways: 60 } eval { split: ALL }", Stage::kEval, 600),
      "");
}

TEST(Explain, NamesWhereEachSettingComesFrom) {
  const Cell cell =
      PlanCells(Table1(), {.only = "^LLC / 5-shot",
                           .overrides = kConfig("train { steps: 7 }")})
          .value()[0];
  std::map<std::string, std::string> said;
  for (const auto& [path, value, origin] : Explain(cell))
    said[path] = value + " " + origin;
  EXPECT_EQ(said["episode.shots"], "5 , preset five_shot");
  EXPECT_EQ(said["input.size"], "32 , preset scales at demo");
  EXPECT_EQ(said["episode.ways"], "5 default");
  EXPECT_EQ(said["train.steps"], "7 --set");
  EXPECT_FALSE(said.contains("objective.episodic.tasks"));
}

TEST(CheckConfig, ListsTheKindsThatExist) {
  EXPECT_THAT(CheckConfig(kConfig("learner { kind: feat }")).message(),
              HasSubstr(" FEAT FEWTURE "));
}

}  // namespace
}  // namespace fsl
