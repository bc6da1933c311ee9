// R2D2 (Bertinetto et al., 2019): ridge regression with learned constants.
//
//   logits = a q X' (X X' + lambda I)^-1 Y + b

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

class R2d2 : public Learner {
 public:
  explicit R2d2(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(ScaleConfig::scale)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const auto learned = [&](const char* name) {
      return Lookup(model.weights, name).squeeze();
    };
    const Tensor x = support.encoded.to(at::kDouble);
    const Tensor gram = x.matmul(x.mT()) + learned("head.log_ridge").exp() *
                                               Identity(x.size(1), x);
    const Tensor weights =  // [T, d, N]
        x.mT()
            .matmul(
                SolvePositive(gram, OneHot(support.labels, support.ways, x)))
            .type_as(support.encoded);
    return {[weights, a = learned("head.gain"),
             b = learned("head.bias")](const Tensor& queries) {
      return Scored(a * queries.matmul(weights) + b, queries);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("log_ridge", {1}, std::log(50));
    head.Constant("gain", {1}, config_.initial());
    head.Constant("bias", {1}, 0);
  }

  ScaleConfig config_;
};

const RegisteredLearner kR2d2({
    .kind = "R2D2",
    .about =
        "Ridge regression with learned constants (Bertinetto et al., 2019)",
    .make = Make<R2d2>,
});

}  // namespace
}  // namespace fsl
