// Baseline and Baseline++ (Chen et al., 2019): a new head, trained on the
// supports by SGD in batches of four.

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int kHeadBatch = 4;
constexpr double kHeadMomentum = 0.9, kHeadDecay = 0.001;

// Both heads hold a row [d + 1] for each class. Baseline's ends in a bias.
struct LinearHead {
  static Tensor Input(const Tensor& x) {
    return at::constant_pad_nd(x, {0, 1}, 1);
  }
  static Tensor Start(const Tensor& noise) { return noise; }
  static Tensor Weight(const Tensor& rows) { return rows; }
  // From the gradient of Weight(rows) to that of the rows.
  static Tensor Back(const Tensor& /*rows*/, const Tensor& g) { return g; }
};

// That of Baseline++ is a direction v and a length g: the logit is 2 g cos(x,
// v).
struct CosineHead {
  static Tensor Input(const Tensor& x) { return 2 * UnitLength(x); }
  static Tensor Start(const Tensor& noise) {
    const Tensor v = noise.slice(-1, 0, -1);
    return at::cat({v, v.norm(2, -1, /*keepdim=*/true)}, -1);
  }
  static Tensor Weight(const Tensor& rows) {
    return UnitLength(rows.slice(-1, 0, -1)) * rows.slice(-1, -1);
  }
  static Tensor Back(const Tensor& rows, const Tensor& g) {
    const Tensor v = rows.slice(-1, 0, -1),
                 length = v.norm(2, -1, /*keepdim=*/true);
    const Tensor along = (g * v).sum(-1, /*keepdim=*/true) / length;
    return at::cat(
        {rows.slice(-1, -1) / length * (g - along / length * v), along}, -1);
  }
};

template <typename Head>
class Baseline : public Learner {
 public:
  explicit Baseline(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(BaselineConfig::baseline)) {}

  Classifier Fit(const Model& /*model*/, const Support& support,
                 const Context& context) const override {
    const Tensor x = Head::Input(support.encoded.detach());
    const Tensor truth = OneHot(support.labels, support.ways, x);
    const Tensor noise =
        Uniform(context.key.Fork("head"), {support.ways, features() + 1}, x);
    Tensor rows =
        Head::Start(noise / std::sqrt(features())).expand({x.size(0), -1, -1});
    Tensor velocity;
    for (int epoch = 0; epoch < config_.epochs(); ++epoch) {
      const Tensor order = Permutation(context.key.Fork(epoch), x.size(1), x);
      for (const Tensor& batch : order.split(kHeadBatch)) {
        const Tensor inputs = x.index_select(1, batch);
        const Tensor errors = inputs.bmm(Head::Weight(rows).mT()).softmax(-1) -
                              truth.index_select(0, batch);
        const Tensor g =
            Head::Back(rows, errors.mT().bmm(inputs) / batch.size(0))
                .add(rows, kHeadDecay);
        // The dampening equals the momentum.
        velocity = velocity.defined() ? g.lerp(velocity, kHeadMomentum) : g;
        rows = rows.sub(velocity, config_.rate());
      }
    }
    return {[weight = Head::Weight(rows)](const Tensor& queries) {
      return Scored(Head::Input(queries).matmul(weight.mT()), queries);
    }};
  }

 private:
  BaselineConfig config_;
};

const RegisteredLearner kBaseline({
    .kind = "BASELINE",
    .about = "A linear head, trained on the supports (Chen et al., 2019)",
    .make = Make<Baseline<LinearHead>>,
    .trains = false,
});

const RegisteredLearner kBaselinePlusPlus({
    .kind = "BASELINE_PP",
    .about = "A cosine head, trained on the supports (Chen et al., 2019)",
    .make = Make<Baseline<CosineHead>>,
    .trains = false,
});

}  // namespace
}  // namespace fsl
