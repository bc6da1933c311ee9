// Meta-Baseline (Chen et al., 2021): the cosine with each class's mean, times a
// learned scale.

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"

namespace fsl {
namespace {

using at::Tensor;

class MetaBaseline : public Learner {
 public:
  explicit MetaBaseline(const LearnerSpec& spec) : Learner(spec.backbone) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    return {
        [prototypes = ClassMeans(support.encoded, support.labels, support.ways),
         scale = Lookup(model.weights, "head.cosine_scale")](
            const Tensor& queries) {
          const Tensor scores = Cosines(queries, prototypes);
          return Prediction{scale * scores, scores, queries};
        }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("cosine_scale", {1}, 10);
  }
};

const RegisteredLearner kMetaBaseline({
    .kind = "META_BASELINE",
    .about = "The cosine with the class mean (Chen et al., 2021)",
    .make = Make<MetaBaseline>,
});

}  // namespace
}  // namespace fsl
