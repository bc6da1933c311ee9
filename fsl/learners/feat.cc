// FEAT (Ye et al., 2020): prototypes adapted to each other by self-attention.

#include <ATen/ops/cat.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/learners.pb.h"

namespace fsl {
namespace {

using at::Tensor;

struct Attention {
  // A(X) for sets [T, B, d]. With `groups` [B], each group is a set of its own.
  Tensor operator()(const Tensor& x, const Context& context,
                    const Tensor& groups = Tensor()) const {
    const Layers layers(head, "head.", context.OrdinaryPass());
    Tensor affinity =
        layers.Linear("w_qs", x).matmul(layers.Linear("w_ks", x).mT()) /
        std::sqrt(x.size(-1));
    if (groups.defined()) {
      affinity = affinity.masked_fill(groups.unsqueeze(1) != groups, -INFINITY);
    }
    const Tensor mixed = layers
                             .Dropout("attention", affinity.softmax(-1),
                                      config.attention_dropout())
                             .matmul(layers.Linear("w_vs", x));
    return layers.LayerNorm("layer_norm",
                            x + layers.Dropout("fc", layers.Linear("fc", mixed),
                                               config.output_dropout()));
  }

  Model head;
  FeatConfig config;
};

// Classifies all features x [T, B, d] by the means of each class's adapted
// features.
Tensor ContrastiveLoss(const Attention& attention, const Tensor& x,
                       const Tensor& labels, int64_t ways,
                       const Context& context) {
  const Tensor centres =
      ClassMeans(attention(x, context, labels), labels, ways);
  return CrossEntropy(-SquaredDistances(x, centres) /
                          attention.config.regularizer_temperature(),
                      labels);
}

class Feat : public Learner {
 public:
  explicit Feat(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(FeatConfig::feat)),
        temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Attention attention{WithPrefix(model, "head."), config_};
    const Tensor prototypes = attention(
        ClassMeans(support.encoded, support.labels, support.ways), context);
    return {
        .predict =
            [prototypes, temperature = temperature_](const Tensor& queries) {
              const Tensor scores = -SquaredDistances(queries, prototypes);
              return Prediction{scores / temperature, scores, queries};
            },
        .loss =
            [attention, support, context](const Prediction& p,
                                          const Tensor& labels) {
              const Tensor queries =
                  p.features.expand({p.logits.size(0), -1, -1});
              return CrossEntropy(p.logits, labels) +
                     attention.config.regularizer() *
                         ContrastiveLoss(
                             attention, at::cat({support.encoded, queries}, 1),
                             at::cat({support.labels, labels}), support.ways,
                             context.Fork("regularizer"));
            }};
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t d = features();
    for (const std::string layer : {"w_qs", "w_ks", "w_vs", "fc"}) {
      if (layer == "fc" || config_.attention_bias())
        head.Affine(layer, {d, d});  // for its bias
      head.Normal(layer + ".weight", {d, d}, 1.0 / d);
    }
    head.Norm("layer_norm", d);
  }

  FeatConfig config_;
  double temperature_;
};

const RegisteredLearner kFeat({
    .kind = "FEAT",
    .about = "Prototypes adapted by self-attention (Ye et al., 2020)",
    .make = Make<Feat>,
    .has_temperature = true,
});

}  // namespace
}  // namespace fsl
