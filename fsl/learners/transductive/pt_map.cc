// PT-MAP (Hu et al., 2021): k-means on square roots of the features, in which
// optimal transport gives every class as many queries.

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kTransportSharpness = 10;

// Supports and queries are centred apart.
Tensor PowerTransform(const Tensor& features) {
  const Tensor x =
      UnitLength((features.detach().to(at::kDouble).relu() + 1e-6).sqrt());
  return UnitLength(x - x.mean(1, /*keepdim=*/true));
}

class PtMap : public Learner {
 public:
  explicit PtMap(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(PtMapConfig::ptmap)) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& /*context*/) const override {
    return {[support, config = config_](const Tensor& queries) {
      const Tensor x = PowerTransform(support.encoded),
                   q = PowerTransform(queries);
      const Tensor members =
          OneHot(support.labels, support.ways, x).t();  // [N, S]
      const double each = 1.0 * q.size(1) / support.ways;
      Tensor centres = ClassMeans(x, support.labels, support.ways);
      Tensor columns = x.new_ones({x.size(0), support.ways, 1}), plan;
      for (int step = 0;; ++step) {
        const Tensor kernel =
            (-kTransportSharpness * SquaredDistances(q, centres)).exp();
        Tensor rows;
        for (int i = 0; i < config.iterations(); ++i) {
          rows = kernel.bmm(columns).reciprocal();
          columns = each * kernel.mT().bmm(rows).reciprocal();
        }
        plan = rows * kernel * columns.mT();  // [T, Q, N]
        if (step == config.steps()) break;
        const Tensor sums = members.matmul(x) + plan.mT().matmul(q);
        centres = centres.lerp(sums / (members.sum(1, /*keepdim=*/true) + each),
                               config.rate());
      }
      return Scored(plan.log().type_as(queries), queries);
    }};
  }

 private:
  PtMapConfig config_;
};

const RegisteredLearner kPtMap({
    .kind = "PT_MAP",
    .about =
        "Optimal transport of the queries to even classes (Hu et al., 2021)",
    .make = Make<PtMap>,
    .transductive = true,
    .trains = false,
});

}  // namespace
}  // namespace fsl
