// MAML (Finn et al., 2017) as Ye and Chao (2021) train it, and two variants
// that differ only in where the linear head starts: Unicorn-MAML copies one
// learned vector for every class, and ProtoMAML takes the prototypes.

#include "fsl/learners/maml.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace fsl {
namespace {

using at::Tensor;

constexpr char kWeight[] = "head.linear.weight";  // [T, N, d]
constexpr char kBias[] = "head.linear.bias";      // [T, N]

Tensor Head(const Model& model, const Tensor& features) {
  return Layers(model, "head.", {}).Linear("linear", features);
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
  const Tensor logits = Head(model, e.features);
  const Tensor truth = OneHot(data.at("labels"), logits.size(-1), logits);
  return {-(truth * logits.log_softmax(-1)).sum(-1).mean(-1), e.statistics};
}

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

Classifier Maml::Fit(const Model& model, const Support& support,
                     const Context& context) const {
  // Adaptation runs in training mode even at test.
  const Pass adapting{.batch_statistics = true,
                      .dropout = true,
                      .key = context.key,
                      .calls = context.step * (loop().steps() + 1)};
  Model start = WithPrefix(model, "encoder.");
  start.weights = Merge(start.weights, StartingHead(model, support, adapting));

  Pass scoring = adapting;
  scoring.key = context.key.Fork("query");
  scoring.dropout = context.training;
  scoring.batch_statistics =
      context.training || loop().query_statistics() != InnerLoopConfig::RUNNING;
  if (loop().query_statistics() == InnerLoopConfig::SUPPORT) {
    scoring.measured_images = support.encoded.size(1);
  }
  const bool tests = !context.training && loop().test_steps() >= 0;
  const Descent descent{tests ? loop().test_steps() : loop().steps(),
                        loop().rate(), loop().second_order(),
                        Update(WithPrefix(model, "head."))};
  return {.predict = Predictor(Adapt(start, support, adapting, descent),
                               support.encoded, scoring),
          .predict_unadapted = Predictor(start, support.encoded, scoring)};
}

std::function<Prediction(const Tensor&)> Maml::Predictor(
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

void Maml::Declare(Initializer& head) const {
  if (config_.kind() == "PROTOMAML") return;
  head.Affine("linear",
              {config_.kind() == "UNICORN_MAML" ? 1 : ways_, features()});
}

Weights Maml::StartingHead(const Model& model, const Support& support,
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

Weights Maml::TakeHeld(Model& model) const {
  Weights held;
  for (const auto& [name, tensor] : Weights(model.weights)) {
    const bool is_norm = model.statistics.contains(
        name.substr(0, name.rfind('.')) + ".running_mean");
    if (Holds(name) || (is_norm && !loop().adapt_batch_norm()))
      held.insert(model.weights.extract(name));
  }
  return held;
}

Weights Maml::Adapting() const {
  Initializer head(RandomKey(), "head.");
  Maml::Declare(head);
  Model model = Merge(backbone()->Init(RandomKey()), head.model());
  TakeHeld(model);
  return model.weights;
}

Model Maml::Adapt(const Model& model, const Support& support, const Pass& pass,
                  const Descent& descent) const {
  Model start = Expand(model, support.encoded.size(0));
  const Weights fixed = TakeHeld(start);
  const auto scalar = [&](int64_t value) {
    return support.labels.new_full({}, value);
  };
  const InnerProblem problem{std::bind_front(SupportLoss, backbone()),
                             {{"images", support.encoded},
                              {"labels", support.labels},
                              {"salt", scalar(pass.key.Bits(0))},
                              {"calls", scalar(pass.calls)}},
                             replayer_};
  return Descend(start, fixed, problem, descent);
}

Tensor TensorMeans(const Weights& tensors) {
  std::vector<Tensor> means;
  for (const auto& [name, tensor] : tensors)
    means.push_back(tensor.flatten(1).mean(1));
  return at::stack(means, 1).unsqueeze(1);
}

Tensor ForTensor(const Tensor& values, int64_t i, const Tensor& tensor) {
  std::vector<int64_t> shape(tensor.dim(), 1);
  shape[0] = values.size(0);
  return values.select(2, i).reshape(shape);
}

Tensor ForStep(const Tensor& constants, int step) {
  return constants.narrow(1, std::min<int64_t>(step, constants.size(1) - 1), 1);
}

}  // namespace fsl
