// Class-aware patch embedding adaptation (Hao et al., 2023): patches mixed with
// the class token, and a network that reads all their squared products.

#include <ATen/ops/einsum.h>
#include <ATen/ops/gelu.h>

#include <algorithm>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor Perceptron(const Layers& layers, const std::string& name,
                  const Tensor& x, double dropout) {
  const Tensor hidden = layers.Dropout(
      name + "1", at::gelu(layers.Linear(name + "1", x)), dropout);
  return layers.Dropout(name + "2", layers.Linear(name + "2", hidden), dropout);
}

// Tokens [T, B, 1 + P, C] to [T, B, P, C].
Tensor AdaptPatches(const Layers& layers, const Tensor& tokens,
                    double dropout) {
  const Tensor x = layers.LayerNorm(
      "norm", tokens + Perceptron(layers, "mix",
                                  tokens.mean(2, /*keepdim=*/true), dropout));
  return PatchTokens(x) + 2 * FirstToken(x).unsqueeze(2);
}

class Cpea : public TokenLearner {
 public:
  explicit Cpea(const LearnerSpec& spec)
      : TokenLearner(spec.backbone),
        config_(spec.config.GetExtension(CpeaConfig::cpea)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Model head = WithPrefix(model, "head.");
    const double dropout = config_.dropout();
    const Tensor patches = AdaptPatches(
        Layers(head, "head.", context.Fork("support").OrdinaryPass()),
        support.encoded, dropout);
    const Tensor classes =
        Centred(UnitLength(ClassMeans(patches, support.labels, support.ways)));
    return {.predict =
                [head, classes, dropout,
                 pass = context.OrdinaryPass()](const Tensor& queries) {
                  const Layers layers(head, "head.", pass);
                  const Tensor q = Centred(
                      UnitLength(AdaptPatches(layers, queries, dropout)));
                  const Tensor products =
                      at::einsum("tnic,tqjc->tqnij", {classes, q}).flatten(3);
                  return Scored(
                      Perceptron(layers, "score", products.square(), dropout)
                          .squeeze(-1),
                      FirstToken(queries));
                },
            .loss =
                [](const Prediction& p, const Tensor& labels) {
                  return CrossEntropy(p.logits, labels, 0.1);
                }};
  }

 private:
  void Declare(Initializer& head) const override {
    const int64_t c = features(), narrow = std::max<int64_t>(c / 4, 1),
                  patches = backbone()->patches();
    head.Affine("mix1", {narrow, c});
    head.Affine("mix2", {c, narrow});
    head.Norm("norm", c);
    head.Affine("score1", {256, patches * patches});
    head.Affine("score2", {1, 256});
  }

  CpeaConfig config_;
};

const RegisteredLearner kCpea({
    .kind = "CPEA",
    .about = "A network on the products of adapted patches (Hao et al., 2023)",
    .make = Make<Cpea>,
    .spatial = true,
});

}  // namespace
}  // namespace fsl
