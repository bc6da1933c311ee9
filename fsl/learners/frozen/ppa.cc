// Predicting parameters from activations (Qiao et al., 2018): a small network
// turns a class's mean feature into its weight.

#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

Tensor PredictWeights(const Model& head, const Tensor& means) {
  const Layers layers(head, "head.", {});
  return UnitLength(
      layers.Linear("fc2", layers.Linear("fc1", UnitLength(means)).relu()));
}

class Ppa : public Learner {
 public:
  explicit Ppa(const LearnerSpec& spec)
      : Learner(spec.backbone), temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const Model head = WithPrefix(model, "head.");
    const Tensor weights =  // [T, N, d]
        PredictWeights(
            head, ClassMeans(support.encoded, support.labels, support.ways));
    Classifier classifier{
        [weights, temperature = temperature_](const Tensor& queries) {
          return Scored(queries.matmul(weights.mT()), queries, temperature);
        }};
    if (!support.classes.defined()) return classifier;
    // The other training classes compete too, by their means.
    classifier.loss = [head, classes = support.classes,
                       temperature = temperature_](const Prediction& p,
                                                   const Tensor& labels) {
      const Tensor base = PredictWeights(head, BaseClasses(head));
      const Tensor own =
          OneHot(classes, base.size(1), base).sum(1, /*keepdim=*/true).gt(0);
      const Tensor others =
          (p.features.matmul(base.mT()) / temperature).masked_fill(own, -1e4);
      return CrossEntropy(
          at::cat({p.logits, others.expand({p.logits.size(0), -1, -1})}, 2),
          labels);
    };
    return classifier;
  }

 private:
  void Declare(Initializer& head) const override {
    DeclareBaseClasses(head, features());
    for (const std::string layer : {"fc1", "fc2"}) {
      head.Given(layer + ".weight", at::eye(features()));
      head.Constant(layer + ".bias", {features()}, 0);
    }
  }

  double temperature_;
};

const RegisteredLearner kPpa({
    .kind = "PPA",
    .about = "Class weights predicted from mean features (Qiao et al., 2018)",
    .make = Make<Ppa>,
    .has_temperature = true,
    .base_classes = LearnerEntry::kMeans,
});

}  // namespace
}  // namespace fsl
