// RFS (Tian et al., 2020): multinomial logistic regression on the supports.

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linalg_qr.h>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

// The W [T, k + 1, N], with the bias last, that minimises
// |W without its bias|^2 / 2 + cost sum_i CE(x_i W, y_i), for x [T, S, k + 1].
// x'x / 2 bounds the loss's curvature (Bohning, 1992), and scales Nesterov's
// steps.
Tensor FitLogistic(const Tensor& x, const Tensor& one_hot,
                   const RfsConfig& config) {
  const Tensor penalty = Identity(x.size(2), x) / config.cost();
  penalty[-1].zero_();
  const Tensor bound = x.mT().matmul(x) / 2 + penalty;
  const Tensor by_error = SolvePositive(bound, x.mT()),
               by_weight = SolvePositive(bound, penalty);
  Tensor w = x.new_zeros({x.size(0), x.size(2), one_hot.size(1)}), ahead = w;
  for (int i = 0; i < config.steps(); ++i) {
    const Tensor next = ahead -
                        by_error.bmm(x.bmm(ahead).softmax(-1) - one_hot) -
                        by_weight.bmm(ahead);
    ahead = next.add(next - w, i / (i + 3.0));
    w = next;
  }
  return w;
}

Tensor Transformed(const Tensor& features, const RfsConfig& config) {
  Tensor x = features.detach().to(at::kDouble);
  if (config.power() != 1) x = x.relu().pow(config.power());
  return config.unit_length() ? UnitLength(x) : x;
}

class Rfs : public Learner {
 public:
  explicit Rfs(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(RfsConfig::rfs)) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor x = Transformed(support.encoded, config_);
    // The solution lies in the supports' span.
    const Tensor basis = std::get<0>(at::linalg_qr(x.mT()));  // [T, d, k]
    const auto inputs = [basis](const Tensor& rows) {
      return at::constant_pad_nd(rows.matmul(basis), {0, 1}, 1);
    };
    const Tensor w = FitLogistic(
        inputs(x), OneHot(support.labels, support.ways, x), config_);
    return {[inputs, w, config = config_](const Tensor& queries) {
      return Scored(
          inputs(Transformed(queries, config)).bmm(w).type_as(queries),
          queries);
    }};
  }

 private:
  RfsConfig config_;
};

const RegisteredLearner kRfs({
    .kind = "RFS",
    .about = "Logistic regression on unit features (Tian et al., 2020)",
    .make = Make<Rfs>,
    .trains = false,
});

}  // namespace
}  // namespace fsl
