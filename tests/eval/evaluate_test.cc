#include "fsl/eval/evaluate.h"

#include "fsl/backbones/backbones.h"
#include "fsl/eval/consistency.h"
#include "fsl/learners/learners.h"
#include "fsl/packs/demo.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Lt;

class EvaluateTest : public testing::Test {
 protected:
  void Use(const std::string& config) {
    learner = MakeLearner(
        {TextProto<LearnerConfig>(config),
         MakeBackbone(TextProto<BackboneConfig>("conv4 { width: 8 }"), 32), 5});
    // In float64, rounding cannot change a prediction.
    model = Map(learner->Init(RandomKey(1)),
                [](const at::Tensor& t) { return t.to(at::kDouble); });
  }

  absl::StatusOr<std::vector<EpisodeMetric>> Measure(
      Evaluation evaluation) const {
    evaluation.refuse_collapse = refuse_collapse;
    static const Pack kPack = MakeDemoPack();
    return Evaluate(*learner, model, Loader(kPack, Split::kTest, {}, at::kCPU),
                    evaluation, [](double) { return absl::OkStatus(); });
  }

  std::shared_ptr<const Learner> learner;
  Model model;
  // An untrained model may collapse.
  bool refuse_collapse = false;
};

TEST_F(EvaluateTest, AFullOrPartialCacheChangesNothing) {
  for (const char* config :
       {"kind: PROTONET", "kind: FEAT", "kind: RELATIONNET"}) {
    Use(config);
    const auto plain = Measure({.episodes = 4, .cache_bytes = 0}).value();
    ASSERT_EQ(plain.size(), 1);
    ASSERT_EQ(plain[0].values.size(), 4);
    EXPECT_EQ(Measure({.episodes = 4}).value()[0].values, plain[0].values);
    EXPECT_EQ(Measure({.episodes = 4, .cache_bytes = 1}).value()[0].values,
              plain[0].values);
  }
}

TEST_F(EvaluateTest, AnEpisodeDependsOnItsKeyAndIndexAlone) {
  Use("kind: PROTOMAML inner_loop { steps: 2 query_statistics: SUPPORT }");
  std::vector<double> longer = Measure({.episodes = 5}).value()[0].values;
  EXPECT_NE(Measure({.episodes = 5, .key = RandomKey(1)}).value()[0].values,
            longer);
  longer.resize(3);
  EXPECT_EQ(Measure({.episodes = 3}).value()[0].values, longer);
}

TEST_F(EvaluateTest, OnlyEqualViewsAreWhollyConsistent) {
  Use("kind: MAML inner_loop { steps: 2 rate: 0.5 }");
  const auto equal = Measure({.episodes = 2, .views = 3}).value();
  EXPECT_THAT(equal[0].values,
              testing::Pointwise(DoubleNear(1e-9),
                                 Measure({.episodes = 2}).value()[0].values));
  ASSERT_EQ(equal.size(), 6);
  const auto augment = TextProto<AugmentConfig>("min_crop_area: 0.3");
  const auto different =
      Measure({.episodes = 2, .views = 3, .augment = augment}).value();
  for (size_t i = 1; i < equal.size(); ++i) {
    EXPECT_THAT(equal[i].values, Each(DoubleNear(100, 1e-9))) << equal[i].name;
    EXPECT_THAT(different[i].values, testing::Contains(Lt(99.9)))
        << equal[i].name;
  }
}

TEST(Consistencies, OnlyThePapersTwoRiseWithACommonOffset) {
  const at::Tensor logits = Noise("logits", {4, 50, 5}),
                   unadapted = Noise("unadapted", {1, 50, 5});
  const Weights plain = Consistencies(logits, unadapted);
  for (const auto& [name, shifted] : Consistencies(logits + 100, unadapted)) {
    EXPECT_LT(Value(plain.at(name)), 0.9) << name;
    const bool fooled = name == "consistency" || name == "consistency_pairwise";
    EXPECT_NEAR(Value(shifted), fooled ? 1 : Value(plain.at(name)), 1e-4)
        << name;
  }
}

TEST_F(EvaluateTest, ABrokenModelGivesNoFigure) {
  refuse_collapse = true;
  Use("kind: MAML inner_loop { steps: 3 rate: 1e6 }");
  EXPECT_THAT(Measure({.episodes = 2}).status(),
              IsError(absl::StatusCode::kAborted, "diverged"));
  Use("kind: PROTONET");
  model.weights["encoder.3.1.bias"] -= 1000;
  EXPECT_THAT(Measure({.episodes = 2}).status(),
              IsError(absl::StatusCode::kAborted, "collapsed"));
  model.weights["encoder.0.0.weight"] *= std::nan("");
  EXPECT_THAT(Measure({.episodes = 2}).status(),
              IsError(absl::StatusCode::kAborted, "diverged"));
}

}  // namespace
}  // namespace fsl
