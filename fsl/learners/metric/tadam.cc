// TADAM (Oreshkin et al., 2018): the distance to prototypes, on a backbone
// whose blocks the task modulates. The task is the mean prototype of a first,
// plain pass.

#include <ATen/ops/cat.h>
#include <ATen/ops/silu.h>

#include <cmath>
#include <map>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kModulationDecay = 0.01;

// Three layers, the last two residual, times a gain that starts from 0.
Tensor Modulation(const Layers& layers, const std::string& name,
                  const Tensor& task) {
  Tensor x = at::silu(layers.Linear(name + ".fc1", task));
  x = at::silu(x + layers.Linear(name + ".fc2", x));
  return (layers.Parameter(name + ".gain") *
          (x + layers.Linear(name + ".fc3", x)))
      .reshape({-1, 1, 1});
}

class Tadam : public Learner {
 public:
  explicit Tadam(const LearnerSpec& spec)
      : Learner(spec.backbone),
        temperature_(spec.config.temperature()),
        training_classes_(spec.training_classes) {}

  bool adapts_backbone() const override { return true; }
  Encoded Encode(const Model& /*model*/, const Tensor& images,
                 const Context& /*context*/) const override {
    return {images};
  }

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Tensor plain = backbone()
                             ->Forward(model, support.encoded,
                                       context.Fork("task").OrdinaryPass())
                             .features;
    const Tensor task = ClassMeans(plain, support.labels, support.ways)
                            .mean(1, /*keepdim=*/true);
    const Layers layers(model, "head.", {});
    Weights film;  // [T C, 1, 1]
    Tensor penalty = plain.new_zeros({});
    for (const auto& [name, channels] : Modulations()) {
      film[name] = Modulation(layers, name, task);
      penalty = penalty + kModulationDecay / 2 *
                              layers.Parameter(name + ".gain").square().sum();
    }
    if (support.classes.defined()) {
      // Its authors take whole steps on the training classes, with this chance.
      penalty = penalty +
                std::pow(0.9, 1 + std::floor(20 * context.progress)) *
                    CrossEntropy(
                        Layers(model, "aux.", {}).Linear("classifier", plain),
                        support.classes.index_select(1, support.labels));
    }
    const BlockHook modulate = [film](int block, const Tensor& maps) {
      return maps * (1 + film.at(c10::str("gamma", block))).type_as(maps) +
             film.at(c10::str("beta", block)).type_as(maps);
    };
    return {
        .predict =
            [=, backbone = backbone(),
             temperature = temperature_](const Tensor& queries) {
              Pass pass = context.OrdinaryPass();
              pass.hook = &modulate;
              const Tensor& known = support.encoded;
              const Embedding e = backbone->Forward(
                  model,
                  at::cat(
                      {known, queries.expand({known.size(0), -1, -1, -1, -1})},
                      1),
                  pass);
              const Tensor q = e.features.slice(1, known.size(1));
              const Tensor scores =
                  -(SquaredDistances(
                        q, ClassMeans(e.features.slice(1, 0, known.size(1)),
                                      support.labels, support.ways))
                        .relu() +
                    1e-12)
                       .sqrt();
              return Prediction{scores / temperature, scores, q, e.statistics};
            },
        .loss =
            [penalty](const Prediction& p, const Tensor& labels) {
              return CrossEntropy(p.logits, labels) + penalty;
            }};
  }

 private:
  // Each one's name and channels.
  std::map<std::string, int64_t> Modulations() const {
    std::map<std::string, int64_t> all;
    for (int block = 0; const int64_t channels : backbone()->block_channels()) {
      all[c10::str("gamma", block)] = all[c10::str("beta", block)] = channels;
      ++block;
    }
    return all;
  }

  void Declare(Initializer& head) const override {
    for (const auto& [name, channels] : Modulations()) {
      head.Affine(name + ".fc1", {channels, features()});
      head.Affine(name + ".fc2", {channels, channels});
      head.Affine(name + ".fc3", {channels, channels});
      head.Constant(name + ".gain", {1}, 0);
    }
  }

  void DeclareAuxiliary(Initializer& aux) const override {
    if (training_classes_ > 0)
      aux.Affine("classifier", {training_classes_, features()});
  }

  double temperature_;
  int64_t training_classes_;
};

const RegisteredLearner kTadam({
    .kind = "TADAM",
    .about = "ProtoNet on a backbone that the task modulates (Oreshkin et al., "
             "2018)",
    .make = Make<Tadam>,
    .has_temperature = true,
    .conditions_backbone = true,
    .most_supports = 1000,
});

}  // namespace
}  // namespace fsl
