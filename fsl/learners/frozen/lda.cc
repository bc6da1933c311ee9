// Linear discriminant analysis with a shrunk covariance, in its least-squares
// form. For unit features with mean m and variance v, and X their centred rows,
//
//   logits = 13 v^1.15 N^0.2 (q - m) (X'X + 0.3 v I)^-1 X'Y.
//
// Every class weighs the same. docs/predict.md says how the constants were
// chosen.

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kShrinkage = 0.3, kGain = 13, kGainByVariance = 1.15,
                 kGainByWays = 0.2;

class Lda : public Learner {
 public:
  explicit Lda(const LearnerSpec& spec) : Learner(spec.backbone) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    const auto unit = [](const Tensor& features) {
      return UnitLength(features.detach().to(at::kDouble));
    };
    const Tensor all = unit(support.encoded);
    const int64_t count = all.size(1), d = all.size(2);
    const Tensor truth = OneHot(support.labels, support.ways, all);
    const Tensor root =  // of each row's weight, [S, 1]
        ((truth / truth.sum(0)).sum(1, /*keepdim=*/true) * count / support.ways)
            .sqrt();
    const Tensor mean = (root.square() * all).mean(1, /*keepdim=*/true);
    const Tensor x = root * (all - mean),
                 y = (root * truth).expand({x.size(0), -1, -1});
    const Tensor variance =
        (x.square().sum({1, 2}, /*keepdim=*/true) / (count - 1))
            .clamp_min(1e-12);
    const auto solve = [&](const Tensor& gram, const Tensor& targets) {
      return SolvePositive(
          gram + kShrinkage * variance * Identity(gram.size(1), x), targets);
    };
    const Tensor weights =  // [T, d, N]
        (count <= d ? x.mT().bmm(solve(x.bmm(x.mT()), y))
                    : solve(x.mT().bmm(x), x.mT().bmm(y))) *
        (kGain * std::pow(support.ways, kGainByWays) *
         variance.pow(kGainByVariance));
    return {[unit, mean, weights](const Tensor& queries) {
      return Scored((unit(queries) - mean).bmm(weights).type_as(queries),
                    queries);
    }};
  }
};

const RegisteredLearner kLda({
    .kind = "LDA",
    .about =
        "Discriminant analysis with a shrunk covariance; fsl predict's head",
    .make = Make<Lda>,
    .trains = false,
});

}  // namespace
}  // namespace fsl
