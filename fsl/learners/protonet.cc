// Prototypical networks (Snell et al., 2017): the nearest class mean.

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

class ProtoNet : public Learner {
 public:
  explicit ProtoNet(const LearnerSpec& spec)
      : Learner(spec.backbone), temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor prototypes =  // [T, N, d]
        ClassMeans(support.encoded, support.labels, support.ways);
    return {[prototypes, temperature = temperature_](const Tensor& queries) {
      return Scored(-SquaredDistances(queries, prototypes), queries,
                    temperature);
    }};
  }

 private:
  double temperature_;
};

const RegisteredLearner kProtoNet({
    .kind = "PROTONET",
    .about = "The nearest class mean (Snell et al., 2017)",
    .make = Make<ProtoNet>,
    .has_temperature = true,
});

}  // namespace
}  // namespace fsl
