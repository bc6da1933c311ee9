// The cross attention network (Hou et al., 2019): a class's map and a query's
// each weight their positions by how they match the other's.

#include <ATen/ops/einsum.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kCosineScale = 7, kAttentionTemperature = 0.025;

// The weights [T, Q, N, P] of one map's positions, from their cosines
// [T, Q, N, P, P] with the other map's.
Tensor CrossAttention(Layers& layers, const Tensor& cosines) {
  const Tensor mean = cosines.mean(3);
  const Tensor hidden = layers.BatchNormVectors(
      "bn", layers.Linear("fc1", mean.flatten(1, 2)), kRelu);
  const Tensor kernel = layers.Linear("fc2", hidden).view_as(mean).unsqueeze(3);
  return 1 + ((cosines * kernel).mean(-1) / kAttentionTemperature).softmax(-1);
}

class Can : public TokenLearner {
 public:
  explicit Can(const LearnerSpec& spec)
      : TokenLearner(spec.backbone), training_classes_(spec.training_classes) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Model head =
        Expand(WithPrefix(model, "head."), support.encoded.size(0));
    const Tensor classes =  // [T, N, P, C]
        ClassMeans(PatchTokens(support.encoded), support.labels, support.ways);
    return {
        .predict =
            [head, classes,
             pass = context.OrdinaryPass()](const Tensor& queries) {
              Layers layers(head, "head.", pass);
              const Tensor q = PatchTokens(queries);  // [T, Q, P, C]
              const Tensor cosines = at::einsum(
                  "tnic,tqjc->tqnij", {UnitLength(classes), UnitLength(q)});
              const Tensor of_class = CrossAttention(layers, cosines);
              const Tensor of_query = CrossAttention(layers, cosines.mT());
              const Tensor prototypes =
                  at::einsum("tqni,tnic->tqnc", {of_class, classes});
              const Tensor logits =
                  kCosineScale * Cosine(prototypes, of_query.matmul(q));
              return Prediction{.logits = logits,
                                .scores = logits,
                                .features = FirstToken(queries),
                                .statistics = layers.statistics(),
                                .kept = {{"patches", q},
                                         {"weights", of_query},
                                         {"prototypes", prototypes}}};
            },
        // Every position is classified, in the episode and among the training
        // classes.
        .loss =
            [aux = WithPrefix(model, "aux."), which = support.classes](
                const Prediction& p, const Tensor& labels) {
              const Tensor& q = p.kept.at("patches");
              Tensor loss =
                  0.5 * CrossEntropy(
                            kCosineScale * Cosines(q, p.kept.at("prototypes")),
                            labels.unsqueeze(1));
              if (!which.defined()) return loss;
              const Tensor own =
                  p.kept.at("weights")
                      .take_along_dim(labels.view({1, -1, 1, 1}), 2)
                      .mT();
              const Tensor logits =
                  Layers(aux, "aux.", {}).Linear("classifier", own * q);
              return loss +
                     CrossEntropy(logits,
                                  which.index_select(1, labels).unsqueeze(2));
            }};
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t patches = backbone()->patches(),
                  hidden = std::lround(std::sqrt(patches));
    for (const auto& [layer, in, out] :
         {std::tuple<std::string, int64_t, int64_t>("fc1", patches, hidden),
          {"fc2", hidden, patches}}) {
      head.Affine(layer, {out, in});  // for its bias
      head.Normal(layer + ".weight", {out, in}, 2.0 / out);
    }
    head.BatchNorm("bn", hidden);
  }

  void DeclareAuxiliary(Initializer& aux) const override {
    if (training_classes_ > 0)
      aux.Affine("classifier", {training_classes_, features()});
  }

  int64_t training_classes_;
};

const RegisteredLearner kCan({
    .kind = "CAN",
    .about = "Cross attention between a class's map and a query's (Hou et al., "
             "2019)",
    .make = Make<Can>,
    .spatial = true,
});

}  // namespace
}  // namespace fsl
