// TapNet (Yoon et al., 2019): the distance to learned references, in the
// subspace where each class's mean lines up with its reference.

#include <ATen/ops/stack.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

// Each class in turn takes the nearest reference that is left: [T, N].
Tensor NearestUnused(const Tensor& means, const Tensor& references) {
  Tensor apart = SquaredDistances(means, references);
  std::vector<Tensor> chosen;
  for (int64_t n = 0; n < means.size(1); ++n) {
    chosen.push_back(apart.select(1, n).argmin(-1));
    apart = apart.masked_fill(
        OneHot(chosen.back(), apart.size(2), apart).gt(0).unsqueeze(1),
        INFINITY);
  }
  return at::stack(chosen, 1);
}

class TapNet : public Learner {
 public:
  explicit TapNet(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(TapNetConfig::tapnet)),
        temperature_(spec.config.temperature()) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Tensor means =
        ClassMeans(support.encoded.detach(), support.labels, support.ways);
    Tensor phi = Lookup(model.weights, "head.references");
    if (!context.training || support.ways != phi.size(1))
      phi = phi.take_along_dim(NearestUnused(means, phi.detach()).unsqueeze(-1),
                               1);
    const Tensor errors =  // [T, N, d]
        (UnitLength(phi - phi.mean(1, /*keepdim=*/true)) - UnitLength(means))
            .detach()
            .to(at::kDouble);
    const Tensor gram =
        errors.matmul(errors.mT()) + 1e-12 * Identity(support.ways, errors);
    const auto project = [errors,
                          dual = SolvePositive(gram, errors)](const Tensor& x) {
      return x - x.to(at::kDouble).matmul(errors.mT()).matmul(dual).type_as(x);
    };
    return {[project, centres = project(phi),
             temperature = temperature_](const Tensor& queries) {
      return Scored(-SquaredDistances(project(queries), centres), queries,
                    temperature);
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Normal("references", {config_.references(), features()},
                1.0 / features());
  }

  TapNetConfig config_;
  double temperature_;
};

const RegisteredLearner kTapNet({
    .kind = "TAPNET",
    .about =
        "Learned references in a projection for each task (Yoon et al., 2019)",
    .make = Make<TapNet>,
    .has_temperature = true,
    .most_ways =
        [](const LearnerConfig& config) {
          return config.GetExtension(TapNetConfig::tapnet).references();
        },
});

}  // namespace
}  // namespace fsl
