// MAML (Finn et al., 2017) as Ye and Chao (2021) train it, and two variants
// that differ only in where the linear head starts: Unicorn-MAML copies one
// learned vector for every class, and ProtoMAML takes the prototypes.

#include <ATen/ops/cat.h>

#include <functional>
#include <memory>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/nn/inner_loop.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr char kWeight[] = "head.linear.weight";  // [T, N, d]
constexpr char kBias[] = "head.linear.bias";      // [T, N]

Tensor Head(const Model& model, const Tensor& features) {
  return Layers(model, "head.", {}).Linear("linear", features);
}

// Moves batch norm's scales and shifts out of `model`.
Weights TakeNormWeights(Model& model) {
  Weights taken;
  for (const auto& [name, tensor] : model.statistics) {
    const std::string layer = name.substr(0, name.rfind('.'));
    taken.insert(model.weights.extract(layer + ".weight"));
    taken.insert(model.weights.extract(layer + ".bias"));
  }
  return taken;
}

InnerLoss SupportLoss(const std::shared_ptr<const Backbone>& backbone,
                      const Model& model, const Weights& data, int step) {
  const Tensor& images = data.at("images");
  const Embedding e = backbone->Forward(model, images,
                                        {.batch_statistics = true,
                                         .dropout = true,
                                         .key = RandomKey(step),
                                         .salt = data.at("salt"),
                                         .more_calls = data.at("calls")});
  return {
      images.size(0) * CrossEntropy(Head(model, e.features), data.at("labels")),
      e.statistics};
}

class Maml : public Learner {
 public:
  explicit Maml(const LearnerSpec& spec)
      : Learner(spec.backbone), config_(spec.config), ways_(spec.ways) {}

  bool adapts_backbone() const override { return true; }

  Encoded Encode(const Model& /*model*/, const Tensor& images,
                 const Context& /*context*/) const override {
    return {images};
  }

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const InnerLoopConfig& loop = config_.inner_loop();
    // Adaptation runs in training mode even at test.
    const Pass adapting{.batch_statistics = true,
                        .dropout = true,
                        .key = context.key,
                        .calls = context.step * (loop.steps() + 1)};
    Model start = WithPrefix(model, "encoder.");
    start.weights =
        Merge(start.weights, StartingHead(model, support, adapting));

    Pass scoring = adapting;
    scoring.key = context.key.Fork("query");
    scoring.dropout = context.training;
    scoring.batch_statistics =
        context.training || loop.query_statistics() != InnerLoopConfig::RUNNING;
    if (loop.query_statistics() == InnerLoopConfig::SUPPORT) {
      scoring.measured_images = support.encoded.size(1);
    }
    return {
        .predict = Predictor(Adapt(start, support, adapting, context.training),
                             support.encoded, scoring),
        .predict_unadapted = Predictor(start, support.encoded, scoring)};
  }

 private:
  std::function<Prediction(const Tensor&)> Predictor(
      const Model& model, const Tensor& supports, const Pass& scoring) const {
    return [model, supports, scoring, backbone = backbone(),
            temperature = config_.temperature()](const Tensor& queries) {
      Tensor batch = queries;
      if (scoring.measured_images > 0) {
        batch = at::cat(
            {supports, queries.expand({supports.size(0), -1, -1, -1, -1})}, 1);
      }
      const Embedding e = backbone->Forward(model, batch, scoring);
      const Tensor features = e.features.slice(1, scoring.measured_images);
      const Tensor scores = Head(model, features);
      return Prediction{scores / temperature, scores, features,
                        Merge(model.statistics, e.statistics), e.maps};
    };
  }

  void Declare(Initializer& head) const override {
    if (config_.kind() == "PROTOMAML") return;
    const int64_t rows = config_.kind() == "MAML" ? ways_ : 1;
    head.Affine("linear", {rows, features()});
  }

  Weights StartingHead(const Model& model, const Support& support,
                       Pass pass) const {
    const int64_t tasks = support.encoded.size(0);
    if (config_.kind() != "PROTOMAML") {
      const Weights& w = model.weights;
      return {{kWeight, Lookup(w, kWeight).expand({tasks, support.ways, -1})},
              {kBias, Lookup(w, kBias).expand({tasks, support.ways})}};
    }
    // 2 c.q - |c|^2 is ProtoNet's score plus a term common to all classes.
    pass.key = pass.key.Fork("prototypes");
    const Tensor prototypes =
        ClassMeans(backbone()->Forward(model, support.encoded, pass).features,
                   support.labels, support.ways);
    return {{kWeight, 2 * prototypes}, {kBias, -prototypes.square().sum(-1)}};
  }

  // One model for each task.
  Model Adapt(const Model& model, const Support& support, const Pass& pass,
              bool training) const {
    const InnerLoopConfig& loop = config_.inner_loop();
    Model start = Expand(model, support.encoded.size(0));
    const Weights fixed =
        loop.adapt_batch_norm() ? Weights() : TakeNormWeights(start);

    const auto scalar = [&](int64_t value) {
      return support.labels.new_full({}, value);
    };
    const InnerProblem problem{std::bind_front(SupportLoss, backbone()),
                               {{"images", support.encoded},
                                {"labels", support.labels},
                                {"salt", scalar(pass.key.Bits(0))},
                                {"calls", scalar(pass.calls)}},
                               replayer_};
    const int steps =
        training || loop.test_steps() < 0 ? loop.steps() : loop.test_steps();
    return Descend(start, fixed, problem,
                   {steps, loop.rate(), loop.second_order()});
  }

  LearnerConfig config_;
  int64_t ways_;
  std::shared_ptr<Replayer> replayer_ = std::make_shared<Replayer>();
};

const RegisteredLearner kMaml({
    .kind = "MAML",
    .about = "Gradient steps from a learned start (Finn et al., 2017)",
    .make = Make<Maml>,
    .has_temperature = true,
    .has_inner_loop = true,
    .tied_to_ways = true,
});

const RegisteredLearner kUnicornMaml({
    .kind = "UNICORN_MAML",
    .about = "MAML with one head vector for all classes (Ye and Chao, 2021)",
    .make = Make<Maml>,
    .has_temperature = true,
    .has_inner_loop = true,
});

const RegisteredLearner kProtoMaml({
    .kind = "PROTOMAML",
    .about =
        "MAML whose head starts as prototypes (Triantafillou et al., 2020)",
    .make = Make<Maml>,
    .has_temperature = true,
    .has_inner_loop = true,
});

}  // namespace
}  // namespace fsl
