// What every learner must satisfy, and the identities between learners.

#include "fsl/learners/learners.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "fsl/backbones/backbones.h"
#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "tests/support/small_heads.h"
#include "tests/support/tensors.h"
#include "tests/support/text_proto.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int kWays = 3;
constexpr int kSize = 16;
constexpr char kConv4[] = "conv4 { width: 6 pooled_blocks: 3 }";
constexpr char kDropping[] = "kind: RESNET12 resnet12 { width: 2 }";
constexpr Context kTesting;
constexpr Context kTraining{.training = true, .step = 50000, .progress = 0.5};

Episode MakeEpisode(const std::string& name, int64_t tasks = 1,
                    int64_t shots = 2, int64_t ways = kWays) {
  return {Noise(name + " support", {tasks, ways * shots, kSize, kSize, 3}),
          ClassByClass(ways, shots),
          Noise(name + " query", {tasks, ways * 3, kSize, kSize, 3}),
          ClassByClass(ways, 3), ways};
}

struct Outcome : Prediction {
  Tensor loss;
};

struct Subject {
  explicit Subject(const std::string& config, const char* backbone = kConv4)
      : learner(MakeLearner(
            {TextProto<LearnerConfig>(config),
             MakeBackbone(TextProto<BackboneConfig>(backbone), kSize), kWays,
             2})),
        model(Trainable(learner->Init(RandomKey(1)))) {
    // As after some training. At 1, test features would hardly vary.
    for (auto& [name, x] : model.statistics) {
      if (name.ends_with("running_var")) x = 0.15 * x;
    }
  }

  Tensor Encode(const Tensor& images, const Context& context) const {
    return learner->Encode(model, images, context).values;
  }
  Classifier Fit(const Episode& e, const Context& context) const {
    return learner->Fit(
        model, {Encode(e.support, context), e.support_labels, e.ways}, context);
  }
  Outcome Run(const Episode& e, const Context& context) const {
    const Classifier classifier = Fit(e, context);
    const Prediction prediction = classifier.predict(Encode(e.query, context));
    return {prediction, classifier.loss(prediction, e.query_labels)};
  }

  std::shared_ptr<const Learner> learner;
  Model model;
};

// Finite everywhere, and not zero at the first layer.
void ExpectTrains(const Tensor& loss, const Weights& weights) {
  EXPECT_TRUE(IsFinite(loss));
  const Weights gradient = Gradient(loss, weights);
  // MTL learns a scale in place of each convolution.
  const std::string scales = "head.scales.", first = "encoder.0.0.weight";
  for (const auto& [name, weight] : weights) {
    EXPECT_TRUE(weights.contains(scales + name) ||
                IsFinite(Lookup(gradient, name)))
        << name;
  }
  EXPECT_GT(
      Value(Lookup(gradient, gradient.contains(first) ? first : scales + first)
                .norm()),
      1e-9);
}

// How much the first test query's logits change when the others leave.
double Transduction(const Subject& subject) {
  const Episode e = MakeEpisode("task");
  const Classifier f = subject.Fit(e, kTesting);
  const Tensor among = f.predict(subject.Encode(e.query, kTesting)).logits;
  const Tensor alone =
      f.predict(subject.Encode(e.query.slice(1, 0, 1), kTesting)).logits;
  return Value((among.slice(1, 0, 1) - alone).abs().max());
}

class EveryLearner : public testing::TestWithParam<std::string> {
 protected:
  static std::string Config() {
    return "kind: " + GetParam() + " inner_loop { steps: 3 rate: 0.2 } " +
           kSmallHeads;
  }
  static const LearnerEntry& Entry() {
    return RegisteredLearner::All().at(GetParam());
  }

  Subject subject_{Config()};
};

// Those with something to train.
class EveryTrained : public EveryLearner {};

TEST_P(EveryLearner, GivesTheDocumentedShapes) {
  for (const Context& context : {kTesting, kTraining}) {
    const Outcome o = subject_.Run(MakeEpisode("task", 2), context);
    EXPECT_EQ(o.logits.sizes().vec(), (std::vector<int64_t>{2, 9, kWays}));
    EXPECT_EQ(o.scores.sizes(), o.logits.sizes());
    EXPECT_TRUE(o.scores.argmax(2).equal(o.logits.argmax(2)));
    EXPECT_EQ(o.features.sizes().vec(),
              (std::vector<int64_t>{2, 9, subject_.learner->features()}));
    EXPECT_EQ(o.loss.dim(), 0);
  }
}

TEST_P(EveryLearner, SolvesTasksTogetherAsInALoop) {
  const Episode all = MakeEpisode("task", 3);
  const Tensor together = subject_.Run(all, kTesting).logits;
  for (int t = 0; t < 3; ++t) {
    Episode one = all;
    one.support = all.support.slice(0, t, t + 1);
    one.query = all.query.slice(0, t, t + 1);
    EXPECT_TRUE(Near(subject_.Run(one, kTesting).logits[0], together[t])) << t;
  }
}

TEST_P(EveryLearner, IsTransductiveJustIfItsEntrySaysSo) {
  EXPECT_EQ(Transduction(subject_) > 1e-10, Entry().transductive);
  EXPECT_EQ(subject_.learner->adapts_backbone(), Entry().AdaptsBackbone());
}

TEST_P(EveryLearner, LeavesTheModelAndItsInputsUnchanged) {
  const Model before =
      Map(subject_.model, [](const Tensor& x) { return x.detach().clone(); });
  const Episode e = MakeEpisode("task");
  const Tensor first = subject_.Run(e, kTesting).logits;
  Gradient(subject_.Run(e, kTraining).loss, subject_.model.weights);
  EXPECT_TRUE(Near(subject_.model.weights, before.weights, 0));
  EXPECT_TRUE(Near(subject_.model.statistics, before.statistics, 0));
  EXPECT_TRUE(subject_.Run(e, kTesting).logits.equal(first));
}

TEST_P(EveryLearner, KeepsClassifiersApartAndScoresForeignQueries) {
  const Episode e = MakeEpisode("task", 2);
  const Tensor foreign =
      subject_.Encode(MakeEpisode("foreign", 1, 1, 5).query, kTesting);
  const Classifier f = subject_.Fit(e, kTesting);
  const Tensor shared = f.predict(foreign).logits;
  const Classifier other = subject_.Fit(MakeEpisode("other", 2), kTesting);
  EXPECT_FALSE(Near(other.predict(foreign).logits, shared));
  EXPECT_TRUE(Near(f.predict(at::cat({foreign, foreign})).logits, shared));
}

TEST_P(EveryLearner, TakesUnevenShotsInAnyOrder) {
  Episode e = MakeEpisode("task");
  e.support_labels = Integers({2, 0, 1, 0, 2, 0});
  EXPECT_TRUE(IsFinite(subject_.Run(e, kTesting).logits));
  if (Entry().trains)
    ExpectTrains(subject_.Run(e, kTraining).loss, subject_.model.weights);
}

TEST_P(EveryLearner, TestsInFloat32WithoutGradients) {
  Episode e = MakeEpisode("task", 2);
  const Tensor expected = subject_.Run(e, kTesting).logits;
  const c10::NoGradGuard no_gradients;
  subject_.model =
      Map(subject_.model, [](const Tensor& x) { return x.to(at::kFloat); });
  e.support = e.support.to(at::kFloat);
  e.query = e.query.to(at::kFloat);
  const Tensor logits = subject_.Run(e, kTesting).logits;
  EXPECT_EQ(logits.scalar_type(), at::kFloat);
  EXPECT_TRUE(Near(logits, expected, 1e-3));
}

TEST_P(EveryLearner, ReplaysDropoutUnderTheSameKey) {
  const Subject subject(Config(), kDropping);
  const Episode e = MakeEpisode("task");
  const Tensor logits = subject.Run(e, kTraining).logits;
  EXPECT_TRUE(subject.Run(e, kTraining).logits.equal(logits));
  EXPECT_FALSE(Near(subject.Run(e, kTraining.Fork(1)).logits, logits));
}

TEST_P(EveryTrained, HasFiniteGradientsAtOneShot) {
  ExpectTrains(subject_.Run(MakeEpisode("task", 2, 1), kTraining).loss,
               subject_.model.weights);
}

TEST_P(EveryLearner, HasFiniteGradientsOnIdenticalImages) {
  Episode e = MakeEpisode("task");
  e.support = at::zeros_like(e.support);
  e.query = at::zeros_like(e.query);
  const Tensor loss = subject_.Run(e, kTraining).loss;
  EXPECT_TRUE(IsFinite(loss));
  for (const auto& [name, g] : Gradient(loss, subject_.model.weights)) {
    EXPECT_TRUE(IsFinite(g)) << name;
  }
}

TEST_P(EveryTrained, LowersItsLossInAFewSteps) {
  const Episode e = MakeEpisode("task");
  Weights& weights = subject_.model.weights;
  Tensor loss = subject_.Run(e, kTraining).loss;
  const double goal = 0.9 * Value(loss);
  for (int step = 0; step < 30 && Value(loss) >= goal; ++step) {
    for (const auto& [name, g] : Gradient(loss, weights)) {
      weights[name] = weights[name] - 0.01 * g.sign();
    }
    weights = AsVariables(weights);
    loss = subject_.Run(e, kTraining).loss;
  }
  EXPECT_LT(Value(loss), goal);
}

TEST_P(EveryTrained, TrainsUnderLlc) {
  const auto llc = MakeObjective(
      {TextProto<ObjectiveConfig>("kind: LLC"), subject_.learner});
  Episode views = MakeEpisode("task", 4);
  views.query = views.query.slice(0, 0, 1);
  const Model model = Trainable(llc->Init(RandomKey()));
  ExpectTrains(llc->Compute(model, {views}, kTraining).Total(), model.weights);
}

TEST_P(EveryTrained, TrainsUnderMlmtUnlessBoundToItsWays) {
  const auto mlmt = MakeObjective(
      {TextProto<ObjectiveConfig>("kind: MLMT mlmt { mda { scorer_width: 8 }}"),
       subject_.learner});
  const Batch batch = {MakeEpisode("source", 1, 2, 2 * kWays),
                       MakeEpisode("first", 1, 1), MakeEpisode("second", 1, 1)};
  const Model model = Trainable(mlmt->Init(RandomKey()));
  if (Entry().tied_to_ways) {
    EXPECT_ANY_THROW(mlmt->Compute(model, batch, kTraining));
  } else {
    ExpectTrains(mlmt->Compute(model, batch, kTraining).Total(), model.weights);
  }
}

std::vector<std::string> Kinds(bool trained_only) {
  std::vector<std::string> names;
  for (const auto& [kind, entry] : RegisteredLearner::All())
    if (entry.trains || !trained_only) names.push_back(kind);
  return names;
}

INSTANTIATE_TEST_SUITE_P(, EveryLearner, testing::ValuesIn(Kinds(false)),
                         [](const auto& kind) { return kind.param; });
INSTANTIATE_TEST_SUITE_P(, EveryTrained, testing::ValuesIn(Kinds(true)),
                         [](const auto& kind) { return kind.param; });

testing::AssertionResult HasExactGradient(Subject subject) {
  const Episode e = MakeEpisode("task");
  const Weights start = subject.model.weights;
  return MatchesFiniteDifferences(
      [&](const Weights& weights) {
        subject.model.weights = weights;
        return subject.Run(e, kTraining).loss;
      },
      start);
}

TEST(Maml, SecondOrderMatchesFiniteDifferences) {
  for (const std::string kind : {"MAML", "UNICORN_MAML", "PROTOMAML"}) {
    for (const std::string mode : {"RUNNING", "SUPPORT"}) {
      EXPECT_TRUE(HasExactGradient(Subject(
          "kind: " + kind + " inner_loop { steps: 3 second_order: true " +
          "query_statistics: " + mode + " }")))
          << kind << " " << mode;
    }
  }
}

TEST(Maml, SecondOrderMatchesFiniteDifferencesThroughDropout) {
  EXPECT_TRUE(HasExactGradient(Subject(
      "kind: MAML inner_loop { steps: 1 rate: 0.01 second_order: true }",
      kDropping)));
}

TEST(Maml, FirstOrderIsAnApproximation) {
  EXPECT_FALSE(HasExactGradient(Subject("kind: MAML inner_loop { steps: 3 }")));
}

TEST(Maml, IsTransductiveOnlyOnRequest) {
  const std::string start =
      "kind: MAML inner_loop { steps: 2 query_statistics: ";
  EXPECT_LT(Transduction(Subject(start + "SUPPORT }")), 1e-10);
  EXPECT_GT(Transduction(Subject(start + "TRANSDUCTIVE }")), 1e-3);
}

constexpr char kUnicorn[] = "kind: UNICORN_MAML inner_loop { steps: 3 }";

TEST(Unicorn, CrossEntropyGivesItsVectorNoGradient) {
  const Subject unicorn(kUnicorn);
  const Weights gradient = Gradient(
      unicorn.Run(MakeEpisode("task"), kTraining).loss, unicorn.model.weights);
  EXPECT_LT(Value(gradient.at("head.linear.weight").norm()), 1e-12);
  EXPECT_LT(Value(gradient.at("head.linear.bias").norm()), 1e-12);
}

TEST(Unicorn, PredictsAsAZeroHeadDoes) {
  Subject maml("kind: MAML inner_loop { steps: 3 }");
  for (auto& [name, weight] : maml.model.weights) {
    if (name.starts_with("head.")) weight = 0 * weight;
  }
  const Episode e = MakeEpisode("task");
  EXPECT_TRUE(Near(Subject(kUnicorn).Run(e, kTesting).logits.softmax(2),
                   maml.Run(e, kTesting).logits.softmax(2)));
}

TEST(Unicorn, FirstStepAdaptsOnlyTheHead) {
  const auto features = [](const std::string& steps) {
    return Subject("kind: UNICORN_MAML inner_loop { steps: " + steps + " }")
        .Run(MakeEpisode("task"), kTraining)
        .features;
  };
  EXPECT_TRUE(Near(features("1"), features("0")));
  EXPECT_FALSE(Near(features("2"), features("0")));
}

TEST(Unicorn, IgnoresTheOrderOfTheClasses) {
  const Subject unicorn(kUnicorn);
  Episode e = MakeEpisode("task");
  const Tensor logits = unicorn.Run(e, kTesting).logits;
  e.support_labels = (e.support_labels + 1) % kWays;
  EXPECT_TRUE(Near(unicorn.Run(e, kTesting).logits, logits.roll(1, 2)));
}

TEST(ProtoMaml, IsProtoNetWithoutSteps) {
  const Subject protomaml("kind: PROTOMAML inner_loop { steps: 0 }");
  const Subject protonet("kind: PROTONET");
  const Outcome a = protomaml.Run(MakeEpisode("task", 2), kTraining);
  const Outcome b = protonet.Run(MakeEpisode("task", 2), kTraining);
  EXPECT_TRUE(Near(a.logits.softmax(2), b.logits.softmax(2)));
  EXPECT_TRUE(Near(Gradient(a.loss, protomaml.model.weights),
                   Gradient(b.loss, protonet.model.weights)));
}

constexpr char kImp[] = "kind: IMP imp { alpha: 0.1 initial_variance: 5 }";
constexpr char kProtoNetAtTwiceTheVariance[] = "kind: PROTONET temperature: 10";

TEST(Imp, IsProtoNetAtOneShot) {
  const Episode e = MakeEpisode("task", 2, 1);
  EXPECT_TRUE(Near(
      Subject(kImp).Run(e, kTraining).logits,
      Subject(kProtoNetAtTwiceTheVariance).Run(e, kTraining).logits, 1e-6));
}

// With d = 64, alpha = 0.1, sigma = 5 and rho = 1, lambda is 81.37.
TEST(Imp, OpensAClusterJustBeyondLambda) {
  const auto logits = [](const char* config, double squared_distance) {
    const Subject subject(config, "conv4 { width: 64 }");
    const Tensor direction = Noise("direction", {64});
    const Tensor v = direction / direction.norm() * std::sqrt(squared_distance);
    const Tensor c = at::zeros_like(v) + std::sqrt(0.5);
    const Tensor x = at::stack({c + v, c - v, -c}).unsqueeze(0);
    return subject.learner
        ->Fit(subject.model, {x, Integers({0, 0, 1}), 2}, kTesting)
        .predict(x)
        .logits;
  };
  const char* protonet = kProtoNetAtTwiceTheVariance;
  EXPECT_TRUE(Near(logits(kImp, 81.3), logits(protonet, 81.3), 1e-6));
  EXPECT_FALSE(Near(logits(kImp, 81.4), logits(protonet, 81.4), 0.1));
}

}  // namespace
}  // namespace fsl
