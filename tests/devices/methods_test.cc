// Whole methods on the device against the CPU's plain path. On the CPU this
// tests the replay of inner loops, which it imitates.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "fsl/backbones/backbones.h"
#include "fsl/eval/evaluate.h"
#include "fsl/eval/visualizations.h"
#include "fsl/kernels/trust.h"
#include "fsl/learners/learners.h"
#include "fsl/nn/replayer.h"
#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "fsl/train/pair_monitor.h"
#include "tests/support/device.h"
#include "tests/support/numbered_pack.h"
#include "tests/support/small_heads.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr char kConv4[] = "conv4 { width: 6 pooled_blocks: 3 }";
constexpr char kMaml[] =
    "kind: MAML inner_loop { steps: 2 second_order: true }";
constexpr char kMlmt[] = "kind: MLMT mlmt { mda { scorer_width: 8 } }";
// A replayer checks its first two calls, and is on its own from the third.
constexpr int kSteps = 3;

// Every kind, and some of their other paths.
std::vector<std::string> AllLearners() {
  std::vector<std::string> all = {
      "kind: UNICORN_MAML inner_loop { steps: 2 query_statistics: SUPPORT }",
      "kind: PROTOMAML inner_loop { steps: 1 second_order: true "
      "adapt_batch_norm: false }",
      "kind: METAOPTNET metaoptnet { kind: RIDGE }"};
  for (const auto& [kind, entry] : RegisteredLearner::All())
    all.push_back("kind: " + kind +
                  " inner_loop { steps: 2 second_order: true }" + kSmallHeads);
  return all;
}

const std::vector<std::string> kBackbones = {
    kConv4,
    "kind: RESNET12 resnet12 { width: 2 }",
    "kind: WRN wrn { widen: 1 dropout: 0.1 } recompute: true",
    "kind: WRN_PREACTIVATION wrn { widen: 1 }",
    "kind: RESNET resnet { width: 2 }",
    "kind: VIT vit { patch: 8 width: 8 depth: 1 heads: 2 }"};

EpisodeConfig Shape() {
  return TextProto<EpisodeConfig>("ways: 2 shots: 2 queries: 2");
}

std::shared_ptr<const Backbone> BackboneFrom(const std::string& text) {
  return MakeBackbone(TextProto<BackboneConfig>(text), 16);
}

std::shared_ptr<const Learner> LearnerFrom(
    const std::string& text, const std::string& backbone = kConv4) {
  return MakeLearner(
      {TextProto<LearnerConfig>(text), BackboneFrom(backbone), 2, 2, 12});
}

Loader LoaderOn(at::Device device) {
  return {NumberedPack(), Split::kTrain, {}, device};
}

absl::Status GoOn(double /*done*/) { return absl::OkStatus(); }

// The losses, gradients and statistics of some steps. The images are noise from
// the CPU, since a rounding of theirs could flip a ReLU.
Weights Steps(const Objective& objective, const Model& start,
              at::Device device) {
  const Model model =
      Map(start, [&](const Tensor& t) { return t.detach().to(device); });
  const Loader loader = LoaderOn(device);
  Weights all;
  for (int step = 0; step < kSteps; ++step) {
    Batch batch = objective.Sample(loader, RandomKey(), step);
    int count = 0;
    for (Episode& e : batch) {
      for (Tensor* images : {&e.support, &e.query}) {
        if (!images->defined()) continue;
        *images =
            Noise(c10::str(step, " ", count++), images->sizes()).to(device);
      }
    }
    const Weights weights = AsVariables(model.weights);
    const Loss loss =
        objective.Compute({weights, model.statistics}, batch,
                          {true, RandomKey(step), 9000 * step, 0.5});
    Weights found = Merge(Gradient(loss.Total(), weights), loss.statistics);
    found["loss"] = loss.Total();
    for (const auto& [name, t] : found) all[c10::str(step, " ", name)] = t;
  }
  return all;
}

class Methods : public testing::Test {
 protected:
  void SetUp() override { SkipWithoutDevice(); }
  void TearDown() override {
    Replayer::imitated_on_cpu = false;
    EXPECT_EQ(DistrustedPaths(), std::set<std::string>());
  }

  static testing::AssertionResult TrainsAsOnTheCpu(const Objective& objective) {
    const Model model = Trainable(objective.Init(RandomKey(1)));
    Replayer::imitated_on_cpu = false;
    const Weights plain = Steps(objective, model, at::kCPU);
    Replayer::imitated_on_cpu = true;
    return Near(Steps(objective, model, TestDevice()), plain, 1e-6);
  }
};

TEST_F(Methods, EveryLearnerTrainsUnderEveryObjective) {
  for (const std::string objective :
       {"episodic { tasks: 2 }", "kind: LLC llc { views: 2 }", kMlmt}) {
    for (const std::string& learner : AllLearners()) {
      // MLMT's episodes have two numbers of classes.
      const LearnerEntry entry = EntryOf(TextProto<LearnerConfig>(learner));
      if (!entry.trains || (entry.tied_to_ways && objective == kMlmt)) continue;
      EXPECT_TRUE(TrainsAsOnTheCpu(
          *MakeObjective({TextProto<ObjectiveConfig>(objective),
                          LearnerFrom(learner), Shape()})))
          << objective << ", " << learner;
    }
  }
}

TEST_F(Methods, EveryObjectiveAndPretrainingTrains) {
  for (const auto& [kind, entry] : RegisteredObjective::All()) {
    EXPECT_TRUE(TrainsAsOnTheCpu(*MakeObjective(
        {TextProto<ObjectiveConfig>(
             "kind: " + kind +
             " ata { steps: 1 rate: 1 } mlmt { mda { scorer_width: 8 } }"),
         LearnerFrom("kind: PROTONET"), Shape()})))
        << kind;
  }
  for (const auto& [kind, entry] : RegisteredPretraining::All())
    EXPECT_TRUE(TrainsAsOnTheCpu(*entry.make({BackboneFrom(kConv4), 12, 4})))
        << kind;
}

TEST_F(Methods, EveryBackboneIsPretrainedAndAdapted) {
  for (const std::string& backbone : kBackbones) {
    EXPECT_TRUE(TrainsAsOnTheCpu(
        *MakePretraining("LINEAR", {BackboneFrom(backbone), 12, 4})))
        << backbone;
    EXPECT_TRUE(TrainsAsOnTheCpu(*MakeObjective(
        {{},
         LearnerFrom("kind: MAML inner_loop { steps: 1 }", backbone),
         Shape()})))
        << backbone;
  }
}

TEST_F(Methods, NarrowerPrecisionsStayClose) {
  const Tensor images = Noise("images", {2, 6, 16, 16, 3});
  for (const std::string& text : kBackbones) {
    const Model model = BackboneFrom(text)->Init(RandomKey());
    const Pass pass{.batch_statistics = true};
    const Tensor exact =
        BackboneFrom(text)->Forward(Trainable(model), images, pass).features;
    for (const auto& [precision, tolerance] :
         {std::pair{"FLOAT32", TestDevice().is_cpu() ? 1e-4 : 2e-2 /* TF32 */},
          {"BFLOAT16", 0.1}}) {
      const Weights weights = AsVariables(OnTestDevice(model.weights));
      const Tensor features =
          BackboneFrom(text + " precision: " + precision)
              ->Forward({weights, OnTestDevice(model.statistics)},
                        images.to(TestDevice()), pass)
              .features;
      EXPECT_TRUE(Near(features, exact, tolerance)) << text << precision;
      for (const auto& [name, g] : Gradient(features.square().sum(), weights)) {
        EXPECT_TRUE(g.scalar_type() == at::kFloat && IsFinite(g)) << name;
      }
    }
  }
}

TEST_F(Methods, EveryLearnerIsTested) {
  const Evaluation evaluation{
      .shape = Shape(),
      .episodes = kSteps,
      .views = 2,
      .augment = TextProto<AugmentConfig>("min_crop_area: 0.5"),
      .refuse_collapse = false};
  for (const std::string& text : AllLearners()) {
    const auto learner = LearnerFrom(text);
    const auto logits = [&](const Model& model, at::Device device) {
      const Loader loader = LoaderOn(device);
      EXPECT_TRUE(Evaluate(*learner, model, loader, evaluation, GoOn).ok());
      EXPECT_TRUE(
          MeasurePairs({Shape(), 1}, *learner, model, loader, 0, GoOn).ok());
      const TestEpisodes test(*learner, model, loader, evaluation);
      return test.Fit(0).predict(test.Encoded(test.At(0).query)).logits;
    };
    const Model model = Trainable(learner->Init(RandomKey(1)));
    Replayer::imitated_on_cpu = false;
    const Tensor plain = logits(model, at::kCPU);
    Replayer::imitated_on_cpu = true;
    EXPECT_TRUE(Near(logits(OnTestDevice(model), TestDevice()), plain, 1e-2))
        << text;
  }
}

TEST_F(Methods, VisualizationsAreDrawn) {
  const Loader loader = LoaderOn(TestDevice());
  const Evaluation evaluation{.shape = Shape(), .episodes = 1};
  for (const char* text : {"kind: PROTONET", kMaml}) {
    const auto learner = LearnerFrom(text);
    const Model model = OnTestDevice(learner->Init(RandomKey()));
    const TestEpisodes test(*learner, model, loader, evaluation);
    EXPECT_EQ(TsneArrays(test, loader, 1).size(), 1);
    if (learner->adapts_backbone()) {
      EXPECT_EQ(GradCamArrays(test, loader, 1).size(), 3);
    }
  }
}

}  // namespace
}  // namespace fsl
