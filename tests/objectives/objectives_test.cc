#include "fsl/objectives/objectives.h"

#include <ATen/ops/cat.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "fsl/backbones/backbones.h"
#include "fsl/learners/learners.h"
#include "fsl/objectives/mda.h"
#include "fsl/objectives/objective.h"
#include "tests/support/numbered_pack.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

using at::Tensor;
using Numbers = std::vector<int64_t>;

constexpr char kLlc[] = "kind: LLC llc { augment { min_crop_area: 0.1 } }";

std::shared_ptr<const Backbone> SmallBackbone() {
  return MakeBackbone(TextProto<BackboneConfig>("conv4 { width: 4 }"), 16);
}

std::shared_ptr<const Objective> Make(const std::string& config,
                                      const std::string& learner = "") {
  return MakeObjective(
      {TextProto<ObjectiveConfig>(config),
       MakeLearner({TextProto<LearnerConfig>(learner), SmallBackbone(), 3}),
       TextProto<EpisodeConfig>("ways: 3 shots: 1 queries: 2")});
}

Loader MakeLoader() {
  return {NumberedPack(), Split::kTrain,
          TextProto<InputConfig>("normalization: INVERTED"), at::kCPU};
}

Batch Sample(const std::string& config, int64_t step = 0, uint64_t seed = 0) {
  return Make(config)->Sample(MakeLoader(), RandomKey(seed), step);
}

Numbers ToVector(const Tensor& x) {
  const Tensor flat = x.to(at::kLong).contiguous();
  return {flat.data_ptr<int64_t>(), flat.data_ptr<int64_t>() + flat.numel()};
}

Numbers NumbersOf(const Tensor& images) {
  return ToVector((255 * (1 - images.select(-1, 0).mean({-1, -2}))).round());
}

// Tasks, ways, supports, query sets and queries.
Numbers Shape(const Episode& e) {
  return {e.support.size(0), e.ways, e.support.size(1), e.query.size(0),
          e.query.size(1)};
}

TEST(Objectives, SampleTheirShapes) {
  EXPECT_EQ(Shape(Sample("episodic { tasks: 2 }")[0]),
            (Numbers{2, 3, 3, 2, 6}));
  EXPECT_EQ(Shape(Sample("episodic { mlmt_sized: true }")[0]),
            (Numbers{1, 9, 18, 1, 36}));
  EXPECT_EQ(Shape(Sample(kLlc)[0]), (Numbers{4, 3, 3, 1, 6}));
  const Batch mlmt = Sample("kind: MLMT");
  ASSERT_EQ(mlmt.size(), 3);
  EXPECT_EQ(Shape(mlmt[0]), (Numbers{1, 6, 12, 1, 24}));
  EXPECT_EQ(Shape(mlmt[1]), (Numbers{1, 3, 3, 1, 6}));
  EXPECT_EQ(Shape(mlmt[2]), Shape(mlmt[1]));
}

TEST(Objectives, SampleByKeyAndStepAlone) {
  for (const char* config : {"kind: EPISODIC", kLlc, "kind: MLMT"}) {
    const Tensor support = Sample(config, 5, 1)[0].support;
    EXPECT_TRUE(Sample(config, 5, 1)[0].support.equal(support)) << config;
    EXPECT_NE(NumbersOf(Sample(config, 6, 1)[0].support), NumbersOf(support));
    EXPECT_NE(NumbersOf(Sample(config, 5, 2)[0].support), NumbersOf(support));
  }
}

TEST(Episodic, DrawsEachTaskAfresh) {
  const Tensor query = Sample("episodic { tasks: 2 }")[0].query;
  EXPECT_NE(NumbersOf(query[0]), NumbersOf(query[1]));
}

TEST(Llc, AugmentsOnlyTheSupports) {
  const Episode e = Sample(kLlc)[0];
  EXPECT_EQ(NumbersOf(e.support[0]), NumbersOf(e.support[3]));
  EXPECT_FALSE(e.support[0].equal(e.support[3]));
  EXPECT_TRUE(e.query[0].equal(MakeLoader().Images(NumbersOf(e.query))));
}

TEST(Llc, IdenticalViewsAreFullyConsistent) {
  const auto llc = Make("kind: LLC", "kind: MAML inner_loop { steps: 2 }");
  const Loss loss = llc->Compute(llc->Init(RandomKey()), Sample("kind: LLC"),
                                 {.training = true});
  ASSERT_EQ(loss.terms.at(1).name, "ck");
  EXPECT_NEAR(Value(loss.terms[1].value), -1, 1e-5);
}

TEST(Llc, ZeroLogitsHaveAFiniteGradient) {
  const Tensor v = Noise("logits", {1, 3, 5}).to(at::kFloat);
  for (const Tensor& logits :
       {at::cat({0 * v, 0 * v}), at::cat({0 * v, v}), at::cat({v, -v})}) {
    const Weights x = AsVariables({{"x", logits}});
    const Tensor consistency = Cosine(x.at("x"), x.at("x").mean(0)).mean();
    EXPECT_TRUE(IsFinite(consistency));
    EXPECT_TRUE(IsFinite(Gradient(consistency, x).at("x")));
  }
}

TEST(Mda, ASaturatedScorerHasAFiniteGradientThatCorrectsIt) {
  // Both queries belong to class 0. f' is sure that the source's does not and
  // that the target's does, which costs 1000 each.
  const Tensor main = Integers({100, 0, 100, 0}).view({2, 2}).to(at::kFloat);
  const Weights x = AsVariables(
      {{"x", Integers({0, 1000, 1000, 0}).view({2, 2}).to(at::kFloat)}});
  const Tensor loss = MddLoss(main, x.at("x"), 1, 4);
  EXPECT_NEAR(Value(loss), 4 * 1000 + 1000, 1e-2);
  EXPECT_TRUE(Near(Gradient(loss, x).at("x"),
                   Integers({-4, 4, 1, -1}).view({2, 2}), 1e-4));
}

TEST(Mda, TheScorerHasThePapersSize) {
  const Model scorer = InitAdversary(MdaConfig(), 640, 10, RandomKey());
  int64_t parameters = 0;
  for (const auto& [name, w] : scorer.weights) parameters += w.numel();
  EXPECT_EQ(parameters, 1773697);
}

// Both losses' code has 2 ceiling / (1 + exp(-t / 1000)) - ceiling at step t,
// and MLMT takes 10,000 steps.
TEST(Mda, TheReversalIsThatOfEachLossesAuthors) {
  for (const int t : {0, 500, 2000, 9999}) {
    const double rise = 2 / (1 + std::exp(-t / 1000.0)) - 1;
    EXPECT_NEAR(ReversalCoefficient(MdaConfig(), t / 1e4), 0.1 * rise, 1e-12);
    EXPECT_NEAR(
        ReversalCoefficient(TextProto<MdaConfig>("kind: CDAN"), t / 1e4), rise,
        1e-12);
  }
}

TEST(Mda, TheReversalMayRiseLinearlyOrNotAtAll) {
  const auto linear =
      TextProto<MdaConfig>("kind: CDAN reversal: 2 reversal_rise: LINEAR");
  EXPECT_DOUBLE_EQ(ReversalCoefficient(linear, 0.05), 0.5);
  EXPECT_EQ(ReversalCoefficient(linear, 0.9), 2);
  const auto constant = TextProto<MdaConfig>("reversal: 0.1 reversal_ramp: 0");
  EXPECT_EQ(ReversalCoefficient(constant, 0), 0.1);
}

TEST(Supervised, EachEpochVisitsEachImageOnceWithItsLabel) {
  constexpr int kImages = 140;
  constexpr int kBatch = 24;  // so that a batch straddles the epochs
  const Loader loader = MakeLoader();
  const auto supervised =
      MakePretraining("LINEAR", {SmallBackbone(), 12, kBatch});
  Numbers visits;
  for (int step = 0; step * kBatch < 2 * kImages; ++step) {
    const Episode e = supervised->Sample(loader, RandomKey(), step).at(0);
    const Numbers images = NumbersOf(e.query);
    const Numbers labels = ToVector(e.query_labels);
    for (int i = 0; i < kBatch; ++i) {
      EXPECT_EQ(ClassOf(loader.classes(), images.at(i)), labels.at(i));
      visits.push_back(images[i]);
    }
    EXPECT_GT(std::set(labels.begin(), labels.end()).size(), 6);
  }
  const Numbers first(&visits[0], &visits[kImages]);
  const Numbers second(&visits[kImages], &visits[2 * kImages]);
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), kImages);
  EXPECT_EQ(std::set(second.begin(), second.end()).size(), kImages);
  EXPECT_NE(first, second);
}

TEST(Supervised, IsCrossEntropyOfALinearLayer) {
  const auto supervised = MakePretraining("LINEAR", {SmallBackbone(), 12, 8});
  const Model model = supervised->Init(RandomKey());
  const Batch batch = supervised->Sample(MakeLoader(), RandomKey(), 0);
  const Embedding e = SmallBackbone()->Forward(model, batch[0].query,
                                               {.batch_statistics = true});
  const Tensor logits =
      e.features[0].mm(model.weights.at("aux.classifier.weight")[0].t()) +
      model.weights.at("aux.classifier.bias");
  const Tensor expected =
      -logits.log_softmax(1).gather(1, batch[0].query_labels.unsqueeze(1));
  const Loss loss = supervised->Compute(model, batch, {.training = true});
  EXPECT_TRUE(Near(loss.Total(), expected.mean(), 1e-5));
  EXPECT_TRUE(Near(loss.statistics, e.statistics, 1e-6));
}

}  // namespace
}  // namespace fsl
