// Backbones, learners, objectives and measures against PyTorch, in float64.

#include <ATen/ops/eye.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/eval/consistency.h"
#include "fsl/eval/grad_cam.h"
#include "fsl/eval/tsne.h"
#include "fsl/learners/learners.h"
#include "fsl/learners/svm.h"
#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "tests/oracle/golden.h"
#include "tests/support/tensors.h"

namespace fsl {
namespace {

using at::Tensor;
using nlohmann::json;

// `weight` in golden.py.
Tensor FormulaWeight(const std::string& name, const Tensor& initial) {
  if (name == "head.scale" || name == "head.log_variance") {
    return initial.to(at::kDouble);
  }
  const Tensor u = Noise(name, initial.sizes());
  if (u.dim() > 2) return u.mul_(2 / std::sqrt(u.numel() / u.size(1)));
  if (name.ends_with("bias") || name.ends_with("running_mean")) return 0.2 * u;
  return 1 + 0.5 * u;
}

Model ByFormula(Model model) {
  for (Weights* part : {&model.weights, &model.statistics}) {
    for (auto& [name, tensor] : *part) tensor = FormulaWeight(name, tensor);
  }
  return model;
}

Episode MakeEpisode(const json& e, int64_t size) {
  const std::string name = e.at("name");
  const Tensor y = Integers(e.at("support_labels").get<std::vector<int64_t>>());
  const Tensor answers =
      Integers(e.at("query_labels").get<std::vector<int64_t>>());
  const int64_t tasks = e.at("tasks");
  const int64_t query_sets = e.at("query_sets");
  return {Noise(name + ".support", {tasks, y.size(0), size, size, 3}), y,
          Noise(name + ".query", {query_sets, answers.size(0), size, size, 3}),
          answers, y.max().item<int64_t>() + 1};
}

Weights Gradients(const Tensor& loss, const Weights& weights) {
  const Weights gradient = Gradient(loss, weights);
  Weights result;
  for (const auto& [name, weight] : weights) {
    result["d/" + name] =
        gradient.contains(name) ? gradient.at(name) : at::zeros_like(weight);
  }
  return result;
}

class Oracle : public testing::TestWithParam<GoldenCase> {
 protected:
  static const json& Field(const char* name) {
    return GetParam().data.at(name);
  }
  static int64_t Integer(const char* name) { return Field(name); }

  static std::shared_ptr<const Backbone> TheBackbone() {
    return MakeBackbone(JsonProto<BackboneConfig>(Field("backbone")),
                        Integer("size"));
  }
  static std::shared_ptr<const Learner> TheLearner(int ways, int shots = 1) {
    return MakeLearner({JsonProto<LearnerConfig>(Field("learner")),
                        TheBackbone(), ways, shots, 12});
  }

  // Both sides must have the same names.
  static void ExpectGolden(const Weights& actual, double tolerance = 1e-8) {
    const json& expected = Field("expected");
    EXPECT_EQ(actual.size(), expected.size());
    for (const auto& [name, tensor] : actual) {
      ASSERT_TRUE(expected.contains(name)) << name;
      const Tensor x = tensor.detach().contiguous();
      EXPECT_TRUE(MatchesDigest(std::span(x.data_ptr<double>(), x.numel()),
                                expected.at(name), tolerance))
          << name;
    }
  }
};

class Backbones : public Oracle {};
class Learners : public Oracle {};
class Objectives : public Oracle {};
class RivalLearners : public Oracle {};
class RivalObjectives : public Oracle {};
class ConsistencyMeasures : public Oracle {};
class GradCams : public Oracle {};
class Tsnes : public Oracle {};
class Svms : public Oracle {};

TEST_P(Backbones, MatchPyTorch) {
  const auto backbone = TheBackbone();
  const Model model = ByFormula(backbone->Init(RandomKey()));
  int64_t parameters = 0;
  for (const auto& [name, weight] : model.weights) parameters += weight.numel();
  EXPECT_EQ(parameters, Integer("parameters"));

  const int64_t size = Integer("size");
  const Tensor images = Noise("images", {1, 3, size, size, 3});
  const Embedding evaluation = backbone->Forward(model, images, {});
  const Embedding training =
      backbone->Forward(model, images, {.batch_statistics = true});
  EXPECT_TRUE(evaluation.statistics.empty());
  EXPECT_EQ(training.features.size(2), backbone->features());
  EXPECT_EQ(training.maps.size(2), backbone->channels());
  EXPECT_EQ(training.maps.size(3), backbone->side());
  ExpectGolden(
      Merge(training.statistics, {{"evaluation/maps", evaluation.maps},
                                  {"evaluation/features", evaluation.features},
                                  {"training/maps", training.maps},
                                  {"training/features", training.features}}));
}

TEST_P(Learners, MatchPyTorch) {
  const Episode e = MakeEpisode(Field("episode"), Integer("size"));
  const auto learner = TheLearner(e.ways);
  const Model model = Trainable(ByFormula(learner->Init(RandomKey())));
  Weights actual;
  for (const std::string mode : {"testing", "training"}) {
    const Context context{.training = mode == "training"};
    const Tensor support = learner->Encode(model, e.support, context).values;
    const Classifier classifier =
        learner->Fit(model, {support, e.support_labels, e.ways}, context);
    const Prediction prediction =
        classifier.predict(learner->Encode(model, e.query, context).values);
    actual[mode + "/logits"] = prediction.logits;
    actual[mode + "/scores"] = prediction.scores;
    actual[mode + "/loss"] = classifier.loss(prediction, e.query_labels);
  }
  ExpectGolden(
      Merge(actual, Gradients(actual.at("training/loss"), model.weights)));
}

TEST_P(Objectives, MatchPyTorch) {
  Batch batch;
  for (const json& e : Field("batch")) {
    batch.push_back(MakeEpisode(e, Integer("size")));
  }
  EpisodeConfig shape;
  shape.set_ways(batch.back().ways);
  const auto objective =
      MakeObjective({JsonProto<ObjectiveConfig>(Field("objective")),
                     TheLearner(shape.ways()), shape});
  const Model model = Trainable(ByFormula(objective->Init(RandomKey())));
  const Loss loss = objective->Compute(
      model, batch,
      {.training = true, .progress = Field("progress").get<double>()});

  Weights actual = Gradients(loss.Total(), model.weights);
  actual["total"] = loss.Total();
  for (const Loss::Term& term : loss.terms) actual[term.name] = term.value;
  if (Field("statistics").get<bool>()) actual = Merge(actual, loss.statistics);
  ExpectGolden(actual);
}

TEST_P(RivalLearners, MatchPyTorch) {
  const Episode e = MakeEpisode(Field("episode"), Integer("size"));
  const auto learner = TheLearner(e.ways, e.support.size(1) / e.ways);
  const Model model = Trainable(ByFormula(learner->Init(RandomKey())));
  Weights actual;
  for (const std::string mode : {"testing", "training"}) {
    if (!Field("expected").contains(mode + "/logits")) continue;
    const Context context{.training = mode == "training",
                          .progress = Field("progress").get<double>()};
    Support support{learner->Encode(model, e.support, context).values,
                    e.support_labels, e.ways};
    if (context.training) {
      const auto classes =
          Field("classes").get<std::vector<std::vector<int64_t>>>();
      support.classes = at::stack({Integers(classes[0]), Integers(classes[1])});
    }
    const Classifier classifier = learner->Fit(model, support, context);
    const Prediction prediction =
        classifier.predict(learner->Encode(model, e.query, context).values);
    actual[mode + "/logits"] = prediction.logits;
    if (!context.training) continue;
    actual["loss"] = classifier.loss(prediction, e.query_labels);
    actual = Merge(actual, Gradients(actual.at("loss"), model.weights));
  }
  ExpectGolden(actual, GetParam().data.value("tolerance", 1e-8));
}

TEST_P(RivalObjectives, MatchPyTorch) {
  Batch batch;
  for (const json& e : Field("batch"))
    batch.push_back(MakeEpisode(e, Integer("size")));
  const auto objective =
      GetParam().data.contains("pretraining")
          ? MakePretraining(Field("pretraining"), {TheBackbone(), 12})
          : MakeObjective({JsonProto<ObjectiveConfig>(Field("objective")),
                           MakeLearner({{}, TheBackbone()})});
  Model model = Trainable(ByFormula(objective->Init(RandomKey())));
  for (const auto& [name, weight] : model.weights)
    model.statistics["aux.teacher." + name] = weight.detach() / 2;  // for LDP
  const Loss loss = objective->Compute(
      model, batch,
      {.training = true, .progress = Field("progress").get<double>()});
  Weights actual = Gradients(loss.Total(), model.weights);
  actual["total"] = loss.Total();
  for (const Loss::Term& term : loss.terms) actual[term.name] = term.value;
  ExpectGolden(actual);
}

TEST_P(ConsistencyMeasures, MatchPyTorch) {
  const Tensor outputs =
      Noise("outputs", Field("shape").get<std::vector<int64_t>>());
  ExpectGolden(Consistencies(outputs, Noise("unadapted", outputs[0].sizes())));
}

TEST_P(GradCams, MatchPyTorch) {
  const Episode e = MakeEpisode(Field("episode"), Integer("size"));
  const auto learner = TheLearner(e.ways);
  const Classifier classifier =
      learner->Fit(ByFormula(learner->Init(RandomKey())), SupportOf(e), {});
  ExpectGolden({{"heat", GradCam(classifier, e.query, e.query_labels)}});
}

TEST_P(Tsnes, MatchPyTorch) {
  const int64_t points = Integer("points");
  const Tensor p = TsneAffinities(3 * Noise("points", {points, 6}),
                                  Field("perplexity").get<double>());
  ExpectGolden({{"affinities", p},
                {"gradient", TsneGradient(p, Noise("map", {points, 2}))}});
}

TEST(Tsne, KeepsClustersApartAtAnyScale) {
  const Tensor labels = ClassByClass(5, 16);
  const Tensor x = 3 * Noise("centres", {5, 20}).index_select(0, labels) +
                   Noise("points", {80, 20});
  for (const double scale : {1e-3, 1e3}) {
    const Tensor y = Tsne(scale * x, RandomKey());
    const Tensor distances = SquaredDistances(y, y),
                 same = labels.eq(labels.unsqueeze(1));
    EXPECT_LT(Value(distances.masked_select(same).max()),
              Value(distances.masked_select(same.logical_not()).min()));
  }
  EXPECT_TRUE(IsFinite(Tsne(0 * x, RandomKey())));
}

TEST_P(Svms, MatchSciPy) {
  const int64_t ways = Integer("ways");
  const Tensor labels = ClassByClass(ways, Integer("shots"));
  const Tensor x = Field("scale").get<double>() *
                   Noise("features", {labels.size(0), Integer("d")});
  const Tensor kernel = x.mm(x.t()) + at::eye(x.size(0), x.options());
  const Tensor dual = SolveSvmDual(kernel, OneHot(labels, ways, x),
                                   Field("cost").get<double>());
  ExpectGolden({{"dual", dual}}, 1e-6);  // SciPy's accuracy
}

auto Cases(const std::string& file) {
  return testing::ValuesIn(GoldenCases(file));
}

constexpr testing::PrintToStringParamName kNames;
INSTANTIATE_TEST_SUITE_P(, Backbones, Cases("backbones"), kNames);
INSTANTIATE_TEST_SUITE_P(, Learners, Cases("learners"), kNames);
INSTANTIATE_TEST_SUITE_P(, Objectives, Cases("objectives"), kNames);
INSTANTIATE_TEST_SUITE_P(, RivalLearners, Cases("rival_learners"), kNames);
INSTANTIATE_TEST_SUITE_P(, RivalObjectives, Cases("rival_objectives"), kNames);
INSTANTIATE_TEST_SUITE_P(, ConsistencyMeasures, Cases("consistency"), kNames);
INSTANTIATE_TEST_SUITE_P(, GradCams, Cases("grad_cam"), kNames);
INSTANTIATE_TEST_SUITE_P(, Tsnes, Cases("tsne"), kNames);
INSTANTIATE_TEST_SUITE_P(, Svms, Cases("svm"), kNames);

}  // namespace
}  // namespace fsl
