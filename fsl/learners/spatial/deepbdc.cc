// Meta DeepBDC (Xie et al., 2022): ProtoNet on the Brownian distance covariance
// of a map's channels.

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

// Tokens [T, B, 1 + P, C] to the upper triangle of the doubly centred distances
// between channels, [T, B, C C].
Tensor DistanceCovariance(const Tensor& tokens, const Tensor& log_scale) {
  const Tensor channels = PatchTokens(tokens).mT();
  const Tensor apart = SquaredDistances(channels, channels).relu() *
                       Identity(channels.size(2), tokens).eq(0);
  return Centred(Centred((log_scale.exp() * apart + 1e-5).sqrt()).mT())
      .triu()
      .flatten(2);
}

class DeepBdc : public TokenLearner {
 public:
  explicit DeepBdc(const LearnerSpec& spec)
      : TokenLearner(spec.backbone), temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor log_scale = Lookup(model.weights, "head.log_scale").squeeze();
    const Tensor prototypes =
        ClassMeans(DistanceCovariance(support.encoded, log_scale),
                   support.labels, support.ways);
    const bool one_shot = support.labels.size(0) == support.ways;
    return {[=, temperature = temperature_](const Tensor& queries) {
      const Tensor q = DistanceCovariance(queries, log_scale);
      return Scored(one_shot ? q.matmul(prototypes.mT())
                             : -SquaredDistances(q, prototypes),
                    FirstToken(queries), temperature);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("log_scale", {1}, -std::log(2 * backbone()->patches()));
  }

  double temperature_;
};

const RegisteredLearner kDeepBdc({
    .kind = "DEEPBDC",
    .about = "Prototypes of distance covariances (Xie et al., 2022)",
    .make = Make<DeepBdc>,
    .has_temperature = true,
    .spatial = true,
    .most_supports = 1000,
});

}  // namespace
}  // namespace fsl
