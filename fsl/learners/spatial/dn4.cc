// DN4 (Li et al., 2019): each of a query's positions adds its three best
// cosines among all positions of a class's supports.

#include <algorithm>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

class Dn4 : public TokenLearner {
 public:
  explicit Dn4(const LearnerSpec& spec)
      : TokenLearner(spec.backbone), temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    const int64_t patches = backbone()->patches();
    const Grouped classes = ByClass(UnitLength(PatchTokens(support.encoded)),
                                    support.labels, support.ways);
    const Tensor keys = classes.rows.flatten(2, 3);  // [T, N, K P, C]
    const Tensor present =
        classes.present.repeat_interleave(patches, 1).unsqueeze(1);
    // No class may come short, as on a map of one position with few shots.
    const int64_t neighbours =
        std::min<int64_t>(3, present.sum(-1).min().item<int64_t>());
    return {[=, temperature = temperature_](const Tensor& queries) {
      const Tensor q =
          UnitLength(PatchTokens(queries)).flatten(1, 2).unsqueeze(1);
      const Tensor cosines =
          q.matmul(keys.mT()).where(present, -1);  // [T, N, Q P, K P]
      const Tensor best = std::get<0>(cosines.topk(neighbours, -1)).sum(-1);
      return Scored(best.unflatten(2, {-1, patches}).sum(-1).mT(),
                    FirstToken(queries), temperature);
    }};
  }

 private:
  double temperature_;
};

const RegisteredLearner kDn4({
    .kind = "DN4",
    .about = "Nearest neighbours between positions (Li et al., 2019)",
    .make = Make<Dn4>,
    .has_temperature = true,
    .spatial = true,
    .most_supports = 1000,
});

}  // namespace
}  // namespace fsl
