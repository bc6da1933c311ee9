// MetaOptNet (Lee et al., 2019): a linear SVM or ridge regression fitted to the
// supports in its dual form, and differentiated through.

#include <ATen/ops/eye.h>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/learners/svm.h"
#include "fsl/proto/learners.pb.h"

namespace fsl {
namespace {

using at::Tensor;

class MetaOptNet : public Learner {
 public:
  explicit MetaOptNet(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(MetaOptNetConfig::metaoptnet)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor x = support.encoded.to(at::kDouble);
    const Tensor one_hot = OneHot(support.labels, support.ways, x);
    const Tensor duals = Dual(x.matmul(x.mT()), one_hot);
    const Tensor hyperplanes =  // [T, d, N]
        x.mT().matmul(duals).to(support.encoded.scalar_type()) *
        Lookup(model.weights, "head.scale").squeeze();
    return {.predict =
                [hyperplanes](const Tensor& queries) {
                  const Tensor logits = queries.matmul(hyperplanes);
                  return Prediction{logits, logits, queries};
                },
            .loss =
                [e = config_.label_smoothing()](const Prediction& p,
                                                const Tensor& labels) {
                  return CrossEntropy(p.logits, labels, e);
                }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("scale", {1}, config_.initial_scale());
  }

  // X X' [T, S, S] and Y [S, N] to a [T, S, N].
  Tensor Dual(const Tensor& gram, const Tensor& one_hot) const {
    const Tensor identity = at::eye(gram.size(1), gram.options());
    if (config_.kind() == MetaOptNetConfig::SVM) {
      return SolveSvmDual(gram + identity, one_hot, config_.cost());
    }
    return 2 * SolvePositive(gram + config_.ridge() * identity, one_hot);
  }

  MetaOptNetConfig config_;
};

const RegisteredLearner kMetaOptNet({
    .kind = "METAOPTNET",
    .about = "An SVM or ridge regression on the supports (Lee et al., 2019)",
    .make = Make<MetaOptNet>,
});

}  // namespace
}  // namespace fsl
