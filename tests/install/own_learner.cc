// A learner that fsl does not have. Linked with @fsl//tools:main, it gives an
// fsl command that knows it.

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "own_learner.pb.h"

namespace fsl {
namespace {

// The cosine to each class's mean, times a learned scale.
class CosineNet : public Learner {
 public:
  explicit CosineNet(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(CosineConfig::cosine)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const at::Tensor means =  // [T, N, d]
        UnitLength(ClassMeans(support.encoded, support.labels, support.ways));
    return {[means, scale = model.weights.at("head.scale")](
                const at::Tensor& queries) {
      const at::Tensor scores = UnitLength(queries).matmul(means.mT());
      return Prediction{scale * scores, scores, queries};
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("scale", {1}, config_.initial_scale());
  }

  CosineConfig config_;
};

const RegisteredLearner kCosineNet({
    .kind = "COSINE",
    .about = "The class mean with the highest cosine",
    .make = Make<CosineNet>,
});

}  // namespace
}  // namespace fsl
