// SimpleShot (Wang et al., 2019): the nearest class mean, after features are
// centred on the training classes and scaled to length 1.

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

class SimpleShot : public Learner {
 public:
  explicit SimpleShot(const LearnerSpec& spec)
      : Learner(spec.backbone), temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor centre = BaseClasses(model).mean(1, /*keepdim=*/true);
    const Tensor prototypes =  // [T, N, d]
        ClassMeans(UnitLength(support.encoded - centre), support.labels,
                   support.ways);
    return {[centre, prototypes,
             temperature = temperature_](const Tensor& queries) {
      return Scored(-SquaredDistances(UnitLength(queries - centre), prototypes),
                    queries, temperature);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    DeclareBaseClasses(head, features());
  }

  double temperature_;
};

const RegisteredLearner kSimpleShot({
    .kind = "SIMPLESHOT",
    .about = "The nearest mean of centred unit features (Wang et al., 2019)",
    .make = Make<SimpleShot>,
    .has_temperature = true,
    .trains = false,
    .base_classes = LearnerEntry::kMeans,
});

}  // namespace
}  // namespace fsl
