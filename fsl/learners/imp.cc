// Infinite mixture prototypes (Allen et al., 2019), supervised, as its authors'
// code has it: a support far from its class's mean opens a cluster of its own.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>

#include <cmath>
#include <limits>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/learners.pb.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kNever = -std::numeric_limits<double>::infinity();
constexpr double kLeastWeight = 1e-3;

// There are J = N + S candidate clusters, one at each class mean and one at
// each support; `owner` [J] gives their classes. Returns each support's share
// in each, [T, S, J], with none in a cluster that was not opened.
Tensor Responsibilities(const Support& support, const Tensor& owner,
                        const Tensor& sigma, double alpha) {
  const Tensor x = support.encoded.detach();
  const Tensor means = ClassMeans(x, support.labels, support.ways);
  const Tensor rho =
      means.var({1}, /*unbiased=*/true).mean(-1, /*keepdim=*/true);
  const Tensor lambda =
      -2 * sigma * std::log(alpha) + x.size(-1) * sigma * (rho / sigma).log1p();
  const Tensor far =
      (x - means.index_select(1, support.labels)).square().sum(-1).gt(lambda);
  const Tensor open =
      at::cat({at::ones({x.size(0), support.ways}, far.options()), far}, 1);
  const Tensor allowed =
      open.unsqueeze(1).logical_and(support.labels.unsqueeze(1).eq(owner));
  return (-SquaredDistances(x, at::cat({means, x}, 1)) / (2 * sigma))
      .where(allowed, kNever)
      .softmax(-1);
}

class Imp : public Learner {
 public:
  explicit Imp(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(ImpConfig::imp)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const Tensor sigma =
        Lookup(model.weights, "head.log_variance").exp().squeeze();
    const Tensor classes = at::arange(support.ways, support.labels.options());
    const Tensor owner = at::cat({classes, support.labels});
    const Tensor shares =
        Responsibilities(support, owner, sigma.detach(), config_.alpha());
    const Tensor weight = shares.sum(1).unsqueeze(-1);  // [T, J, 1]
    const Tensor centres =
        shares.mT().matmul(support.encoded) / weight.clamp_min(kLeastWeight);
    const Tensor counts_for =  // [T, 1, J, N]
        weight.gt(kLeastWeight)
            .logical_and(owner.unsqueeze(1).eq(classes))
            .unsqueeze(1);
    return {[centres, counts_for, sigma](const Tensor& queries) {
      const Tensor nearness = -SquaredDistances(queries, centres).unsqueeze(-1);
      const Tensor scores = nearness.where(counts_for, kNever).amax(2);
      return Prediction{scores / (2 * sigma), scores, queries};
    }};
  }

 private:
  void Declare(Initializer& head) const override {
    head.Constant("log_variance", {1}, std::log(config_.initial_variance()));
  }

  ImpConfig config_;
};

const RegisteredLearner kImp({
    .kind = "IMP",
    .about = "Several prototypes for a class (Allen et al., 2019)",
    .make = Make<Imp>,
});

}  // namespace
}  // namespace fsl
