// wDAE-GNN (Gidaris and Komodakis, 2019): a graph network denoises the new
// classes' weights, together with those of the training classes.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int64_t kNeighbours = 10;
constexpr double kSharpness = 5;

// Weights [T, C, d] of unit length to better ones. `clean` places the edges.
Tensor Denoise(Layers& layers, const Tensor& weights, const Tensor& clean,
               double dropout) {
  const Tensor others = Identity(clean.size(1), clean).eq(0);
  const auto [nearness, nearest] =
      Cosines(clean, clean)
          .where(others, -INFINITY)
          .topk(std::min(kNeighbours, clean.size(1) - 1), -1);  // [T, C, k]
  const Tensor shares = (kSharpness * nearness).softmax(-1).unsqueeze(-1);
  const auto activate = [&](const std::string& layer, const Tensor& x) {
    return layers.Dropout(
        layer, layers.BatchNormVectors(layer, x, {.leak = 0.01}), dropout);
  };
  const auto with_messages = [&](const std::string& layer, const Tensor& x) {
    const Tensor h = layers.Linear(layer, x);
    const Tensor pairs =
        h.unsqueeze(2) + h.take_along_dim(nearest.flatten(1).unsqueeze(-1), 1)
                             .unflatten(1, nearest.sizes().slice(1));
    const Tensor messages =
        activate(layer + "_bn", pairs.flatten(1, 2)).reshape_as(pairs);
    return at::cat({x, (shares * messages).sum(2)}, -1);
  };
  const Tensor hidden = activate(
      "update_bn", layers.Linear("update", with_messages("message1", weights)));
  const Tensor x =
      at::cat({weights, UnitLength(hidden)}, -1) / std::numbers::sqrt2;
  const std::vector<Tensor> parts =
      layers.Linear("output", with_messages("message2", x)).chunk(2, -1);
  return UnitLength(weights + parts[1].sigmoid() * UnitLength(parts[0]));
}

class Wdae : public Learner {
 public:
  explicit Wdae(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(WdaeConfig::wdae)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const int64_t tasks = support.encoded.size(0);
    const Model head = Expand(WithPrefix(model, "head."), tasks);
    const Tensor base = UnitLength(BaseClasses(head));  // [T, C, d]
    const Tensor means = UnitLength(
        ClassMeans(UnitLength(support.encoded), support.labels, support.ways));
    // In training, the episode's classes take their own places among the C.
    const bool known = support.classes.defined();
    const Tensor places =
        (known ? support.classes
               : base.size(1) +
                     at::arange(support.ways, support.labels.options()))
            .expand({tasks, -1});
    const Tensor rows = places.unsqueeze(-1).expand_as(means);
    const Tensor clean =
        known ? base.scatter(1, rows, means) : at::cat({base, means}, 1);
    Tensor input = clean;
    if (context.training)
      input = UnitLength(clean +
                         config_.noise() * Gaussian(context.key.Fork("noise"),
                                                    clean.sizes(), clean));
    Layers layers(head, "head.", context.OrdinaryPass());
    Tensor weights = Denoise(layers, input, clean.detach(), config_.dropout());
    if (!context.training) weights = input.lerp(weights, config_.step());

    const Tensor scale = Lookup(model.weights, "head.cosine_scale");
    Classifier classifier{
        [own = weights.gather(1, rows), scale,
         statistics = layers.statistics()](const Tensor& queries) {
          const Tensor logits = scale * Cosines(queries, own);
          return Prediction{logits, logits, queries, statistics};
        }};
    if (!known) return classifier;
    classifier.loss = [=](const Prediction& p, const Tensor& labels) {
      return CrossEntropy(scale * Cosines(p.features, weights),
                          places.index_select(1, labels)) +
             (weights - base).square().sum(-1).mean();
    };
    return classifier;
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t d = features(), h = 3 * d;
    DeclareBaseClasses(head, d);
    head.Affine("message1", {h, d});
    head.Uniform("update.weight", {h, d + h}, 1 / std::sqrt(d + h));
    head.Affine("message2", {h, d + h});
    head.Affine("output", {2 * d, d + 2 * h});
    for (const char* norm : {"message1_bn", "update_bn", "message2_bn"})
      head.BatchNorm(norm, h);
    head.Constant("cosine_scale", {1}, 10);
  }

  WdaeConfig config_;
};

const RegisteredLearner kWdae({
    .kind = "WDAE",
    .about = "Class weights denoised by a graph network (Gidaris and "
             "Komodakis, 2019)",
    .make = Make<Wdae>,
    .base_classes = LearnerEntry::kWeights,
});

}  // namespace
}  // namespace fsl
