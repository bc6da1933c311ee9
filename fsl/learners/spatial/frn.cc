// Feature map reconstruction networks (Wertheimer et al., 2021): how well ridge
// regression rebuilds a query's positions Q from a class's, S:
//
//   Q' = rho Q (S'S + lambda I)^-1 S'S,  logit = -t mean |Q' - Q|^2.

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

class Frn : public TokenLearner {
 public:
  explicit Frn(const LearnerSpec& spec)
      : TokenLearner(spec.backbone),
        config_(spec.config.GetExtension(ScaleConfig::scale)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const auto learned = [&](const char* name) {
      return Lookup(model.weights, name).squeeze();
    };
    const int64_t c = features(), patches = backbone()->patches();
    const Grouped classes = ByClass(PatchTokens(support.encoded) / std::sqrt(c),
                                    support.labels, support.ways);
    const Tensor s = classes.rows.flatten(2, 3).to(at::kDouble);
    const Tensor gram = s.mT().matmul(s),
                 identity = Identity(c, s);  // [T, N, C, C]
    const Tensor rows =
        patches * classes.present.sum(1).view({-1, 1, 1}).type_as(s);
    const Tensor lambda = rows / c * learned("head.log_ridge").exp() + 1e-6;
    const Tensor to_error = (learned("head.log_gain").exp() *
                                 SolvePositive(gram + lambda * identity, gram) -
                             identity)
                                .type_as(support.encoded);
    return {
        .predict =
            [=, t = learned("head.sharpness")](const Tensor& queries) {
              const Tensor errors =
                  PatchTokens(queries).flatten(1, 2).unsqueeze(1).matmul(
                      to_error);
              const Tensor scores = -errors.square()
                                         .mean(-1)
                                         .unflatten(2, {-1, patches})
                                         .mean(-1)
                                         .mT();
              return Prediction{t * scores, scores, FirstToken(queries)};
            },
        .loss =
            [gram](const Prediction& p, const Tensor& labels) {
              // The sum of |S_i S_j'|^2 over pairs of classes, for a task of
              // norm 1.
              const Tensor all = gram.sum(1);
              const Tensor overlap =
                  (all.square().sum({1, 2}) - gram.square().sum({1, 2, 3})) / 2;
              const Tensor norm = all.diagonal(0, 1, 2).sum(1).square() + 1e-30;
              return CrossEntropy(p.logits, labels) +
                     0.03 * (overlap / norm).mean().type_as(p.logits);
            }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("log_ridge", {1}, 0);
    head.Constant("log_gain", {1}, 0);
    head.Constant("sharpness", {1}, config_.initial());
  }

  ScaleConfig config_;
};

const RegisteredLearner kFrn({
    .kind = "FRN",
    .about = "A query's map rebuilt from a class's (Wertheimer et al., 2021)",
    .make = Make<Frn>,
    .spatial = true,
});

}  // namespace
}  // namespace fsl
