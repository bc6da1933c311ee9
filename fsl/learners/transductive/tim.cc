// Transductive information maximisation (Boudiaf et al., 2020), by gradient
// descent: Adam moves the prototypes to make the queries' answers sure and
// their classes even.

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor TimLogits(const Tensor& x, const Tensor& prototypes) {
  return -7.5 * SquaredDistances(x, prototypes);
}

// 0.1 CE(supports) - H(mean p) + 0.1 mean H(p), summed over tasks.
Tensor TimLoss(const Tensor& logits, const Tensor& labels) {
  const int64_t supports = labels.size(0);
  const Tensor log_p = logits.slice(1, supports).log_softmax(-1),
               p = log_p.exp();
  const Tensor marginal = p.mean(1);
  return 0.1 * logits.size(0) *
             CrossEntropy(logits.slice(1, 0, supports), labels) +
         (marginal * marginal.log()).sum() -
         0.1 * (p * log_p).sum() / p.size(1);
}

class Tim : public Learner {
 public:
  explicit Tim(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(TimConfig::tim)) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    return {[support, config = config_](const Tensor& queries) {
      const Tensor x = UnitLength(support.encoded.detach());
      const Tensor q = UnitLength(queries.detach()).expand({x.size(0), -1, -1});
      const Tensor all = at::cat({x, q}, 1);
      Tensor w = ClassMeans(x, support.labels, support.ways);
      Tensor mean = at::zeros_like(w), square = mean;
      for (int i = 1; i <= config.steps(); ++i) {
        const c10::AutoGradMode with_gradients(true);
        const Weights point = AsVariables({{"w", w}});
        const Tensor g =
            Gradient(TimLoss(TimLogits(all, point.at("w")), support.labels),
                     point)
                .at("w");
        mean = g.lerp(mean, 0.9);
        square = g.square().lerp(square, 0.999);
        w = w.addcdiv(mean, (square / (1 - std::pow(0.999, i))).sqrt() + 1e-8,
                      -config.rate() / (1 - std::pow(0.9, i)));
      }
      return Scored(TimLogits(q, w), queries);
    }};
  }

 private:
  TimConfig config_;
};

const RegisteredLearner kTim({
    .kind = "TIM",
    .about = "Prototypes that maximise the queries' information (Boudiaf et "
             "al., 2020)",
    .make = Make<Tim>,
    .transductive = true,
    .trains = false,
});

}  // namespace
}  // namespace fsl
