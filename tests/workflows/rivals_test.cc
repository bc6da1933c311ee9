// The rival methods as whole runs.

#include "fsl/learners/learner.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/run/frozen.h"
#include "fsl/run/jobs.h"
#include "fsl/weights/checkpoint.h"
#include "tests/support/tensors.h"
#include "tests/workflows/fixture.h"

namespace fsl {
namespace {

using testing::HasSubstr;

// Stops a run once, when its second step is done.
class StopsOnce : public Observer {
 public:
  absl::Status Advance(double done) override {
    if (done < 0.5 || std::exchange(stopped_, true)) return absl::OkStatus();
    return absl::CancelledError();
  }

 private:
  bool stopped_ = false;
};

class Rivals : public RunnerTest {
 protected:
  Job JobOf(const RunConfig& config, Stage stage, const std::string& id) const {
    const Pack pack = OpenAs({}, folder, "demo").value();
    std::filesystem::create_directories(workspace.store().folder);
    return {.id = id,
            .stage = stage,
            .config = StageConfig(config, stage, pack),
            .pack = pack,
            .store = workspace.store(),
            .logged_steps = 100,
            .device = "cpu",
            .save_interval = std::chrono::hours(1)};
  }
};

TEST_F(Rivals, TheBaselinesRunEveryMethodOnTheSameEpisodes) {
  const Selection selection{.only = "1-shot", .overrides = Tiny()};
  std::set<std::string> kinds;
  const auto cells =
      PlanCells(std::vector{Load("baselines")}, selection).value();
  for (const Cell& cell : cells) kinds.insert(cell.config.learner().kind());
  EXPECT_EQ(kinds.size(), RegisteredLearner::All().size());

  ASSERT_EQ(RunTable(selection, "baselines"), absl::OkStatus()) << out.str();
  EXPECT_THAT(out.str(), HasSubstr("seconds to train, to test"));
  EXPECT_THAT(out.str(), testing::ContainsRegex(
                             "\\| TIM [^\n]*\n[^\n]*transductive +\\| yes"));
  constexpr char kTransductive[] =
      "BD-CSPN\nDSN-MR\nGNN\nLaplacianShot\nPT-MAP\nTIM\nTPN";
  EXPECT_EQ(Sql("SELECT DISTINCT row_label FROM cell_results WHERE "
                "transductive ORDER BY 1"),
            kTransductive);
  EXPECT_EQ(Sql("SELECT row_label FROM results WHERE metric = "
                "'accuracy_uneven' ORDER BY 1"),
            kTransductive);
  EXPECT_EQ(Sql("SELECT count(DISTINCT pretrain_id) FROM cells"), "5");
}

TEST_F(Rivals, EveryMethodResumesExactly) {
  const Selection selection{
      .only = "1-shot",
      .overrides = Tiny(
          "pretrain { epochs: 0.1 batch_size: 32 validation { times: 0 } } "
          "train { steps: 4 validation { times: 0 } }")};
  int runs = 0;
  const auto cells =
      PlanCells(std::vector{Load("baselines")}, selection).value();
  for (const Cell& cell : cells) {
    const Stage stage = cell.config.pretrain().has_objective()
                            ? Stage::kPretrain
                            : Stage::kTrain;
    if (stage == Stage::kTrain && !Trains(cell.config)) continue;
    const auto job = [&] {
      return JobOf(cell.config, stage, absl::StrCat(runs));
    };
    Observer silent;
    const std::string unbroken = Execute(job(), silent).value().weights_hash;
    ++runs;
    StopsOnce stops;
    EXPECT_TRUE(absl::IsCancelled(Execute(job(), stops).status())) << cell.row;
    EXPECT_GT(
        LoadCheckpoint(workspace.store().Unfinished(job().id), at::kCPU)->step,
        0)
        << cell.row;
    EXPECT_EQ(Execute(job(), stops).value().weights_hash, unbroken) << cell.row;
    ++runs;
  }
}

TEST_F(Rivals, KeptFeaturesAreThoseOfTheImages) {
  const Job job =
      JobOf(Tiny("learner { kind: SIMPLESHOT }"), Stage::kTrain, "a");
  const auto backbone = BackboneOf(job.config);
  const Tick go_on = [](double) { return absl::OkStatus(); };
  const std::vector<PackClass> classes = job.pack.Classes(Split::kVal);
  const Loader plain(job.pack, classes, job.config.input(), at::kCPU);
  const std::vector<int64_t> images = {classes.back().first + 3,
                                       classes[0].first};
  for (const int seed : {1, 2, 1}) {
    const Model model = backbone->Init(RandomKey(seed));
    const Loader holding = FrozenLoader(job, model, classes, go_on).value();
    EXPECT_TRUE(
        Near(holding.Images(images),
             backbone->Forward(model, plain.Images(images).unsqueeze(0), {})
                 .features[0],
             1e-6));
    EXPECT_TRUE(Near(MeanFeatures(*backbone, model, holding, go_on).value(),
                     MeanFeatures(*backbone, model, plain, go_on).value(),
                     1e-6));
    EXPECT_EQ(
        holding.Images(images, TextProto<AugmentConfig>("shift: 1")).dim(), 4);
  }
}

TEST_F(Rivals, BaseStatisticsComeFromTheTrainingClassesAndTheBackboneStays) {
  const Job job = JobOf(Tiny("learner { kind: PPA }"), Stage::kTrain, "a");
  Observer silent;
  const Model trained =
      LoadCheckpoint(
          job.store.Finished("a", Execute(job, silent).value().weights_hash),
          at::kCPU)
          ->model;
  const Model start =
      LearnerOf(job.config)->Init(RandomKey(0).Fork("train").Fork("init"));
  EXPECT_EQ(WeightsHash(WithPrefix(trained, "encoder.")),
            WeightsHash(WithPrefix(start, "encoder.")));
  EXPECT_FALSE(Near(trained.weights.at("head.fc1.weight"),
                    start.weights.at("head.fc1.weight")));
  const Loader loader(job.pack, Split::kTrain, job.config.input(), at::kCPU);
  EXPECT_TRUE(Near(BaseClasses(trained),
                   MeanFeatures(*BackboneOf(job.config), start, loader,
                                [](double) { return absl::OkStatus(); })
                       .value(),
                   1e-6));
}

TEST_F(Rivals, AFailureOnAnotherDeviceIsNotPaidForAgain) {
  const Inputs inputs =
      OpenInputs(Tiny("train { optimizer { rate: 1e30 } }"), folder).value();
  Tracker tracker = Tracker::Open(workspace.database).value();
  Runner first(workspace, tracker), second(workspace, tracker),
      later(workspace, tracker);
  const auto attempts_after = [&](Runner& runner) {
    EXPECT_FALSE(runner.RunAll(inputs, "", /*waits=*/false)->failure.ok());
    return Sql(
        "SELECT count(*) FROM attempts JOIN runs ON runs.id = run_id WHERE "
        "status = 'failed'");
  };
  EXPECT_OK(first.Expect(inputs));
  EXPECT_OK(second.Expect(inputs));
  EXPECT_EQ(attempts_after(first), "1");
  EXPECT_EQ(attempts_after(second), "1");
  EXPECT_OK(later.Expect(inputs));
  EXPECT_EQ(attempts_after(later), "2");
}

TEST_F(Rivals, ADemoRunsItsQuotedRowsOnRequest) {
  Selection selection{.only = "^TADAM", .overrides = Tiny()};
  EXPECT_THAT(RunTable(selection).message(), HasSubstr("--all_rows"));
  selection.all_rows = true;
  EXPECT_OK(RunTable(selection));
  EXPECT_EQ(Sql("SELECT count(*) FROM results"), "2");
  EXPECT_THAT(out.str(), testing::Not(HasSubstr("not run")));
}

TEST(RivalChecks, RefuseALearnerThatWouldMisreadTheModel) {
  const auto replacing = [](const char* trained, const char* tested) {
    LearnerConfig a, b;
    a.set_kind(trained);
    b.set_kind(tested);
    return CheckReplaces(a, b);
  };
  EXPECT_OK(replacing("SIMPLESHOT", "BD_CSPN"));
  EXPECT_OK(replacing("WDAE", "RFS"));
  EXPECT_THAT(replacing("WDAE", "SIMPLESHOT").message(), HasSubstr("lacks"));
  EXPECT_THAT(replacing("FEAT", "SIMPLESHOT").message(), HasSubstr("lacks"));
  EXPECT_THAT(replacing("MTL", "PROTONET").message(), HasSubstr("would drop"));
}

TEST_F(Rivals, CropsThatTheBackboneCannotTakeAreRefusedAtOnce) {
  const auto with = [&](const std::string& more) {
    return OpenInputs(Tiny("input { size: 32 } learner { kind: RFS } objective "
                           "{ kind: LDP " +
                           more),
                      folder)
        .status();
  };
  EXPECT_OK(with("ldp { crop_size: 16 } }"));
  EXPECT_THAT(with("ldp { crop_size: 8 } }").message(), HasSubstr("crop_size"));
  EXPECT_THAT(
      with("ldp { crop_size: 16 } } backbone { pooling: FLATTEN }").message(),
      HasSubstr("crop_size"));
}

TEST(RivalChecks, SayWhereAMethodHasNoMeaning) {
  for (const auto& [config, message] :
       std::vector<std::pair<const char*, const char*>>{
           {"learner { kind: SIMPLESHOT } objective { kind: LLC }",
            "LLC has nothing to train"},
           {"learner { kind: TIM } eval { kind: TIMING }", "no training step"},
           {"learner { kind: TPN } objective { kind: MLMT }", "transductive"},
           {"learner { kind: SNAIL } objective { kind: MLMT }", "other ways"},
           {"learner { kind: TAPNET } episode { ways: 7 } objective { kind: "
            "MLMT }",
            "at most 20 classes"},
           {"learner { kind: MAML } objective { kind: FT }",
            "runs the backbone again"},
           {"learner { kind: MAML } backbone { frozen: true }",
            "backbone.frozen holds"},
           {"learner { kind: MTL } backbone { frozen: true }",
            "backbone.frozen holds"},
           {"learner { kind: PROTOMAML inner_loop { query_statistics: "
            "TRANSDUCTIVE } } objective { kind: MLMT }",
            "transductive"},
           {"learner { kind: PPA } objective { kind: ATA }", "PPA holds"},
           {"learner { kind: FEAT } objective { kind: LDP }", "FEAT untrained"},
           {"learner { kind: TADAM } backbone { kind: VIT }",
            "convolutional backbone"},
           {"pretrain { objective: JIGSAW }", "ROTATION"},
           {"pretrain { augment { max_crop_area: 0.5 } }",
            "at most max_crop_area"}}) {
    EXPECT_THAT(CheckConfig(TextProto<RunConfig>(config)).message(),
                HasSubstr(message))
        << config;
  }
  for (const char* config : {"learner { kind: RFS } objective { kind: LDP }",
                             "learner { kind: GNN } objective { kind: LLC }",
                             "learner { kind: WDAE } objective { kind: MLMT }"})
    EXPECT_OK(CheckConfig(TextProto<RunConfig>(config)));
}

}  // namespace
}  // namespace fsl
