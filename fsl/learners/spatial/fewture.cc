// FewTURE (Hiller et al., 2022). With a weight v for each patch i of the
// supports,
//
//   logit_n = logsumexp over class n's i and the query's j of (cos_ij + v_i) /
//   tau.
//
// v starts from 0, and learns to classify the supports by one another.

#include <ATen/ops/arange.h>
#include <c10/core/GradMode.h>

#include <cmath>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

// Cosines [T, S P, Q P] to their logsumexp over each query's patches: [T, S P,
// Q].
Tensor OverPatches(const Tensor& cosines, int64_t patches, const Tensor& tau) {
  return (cosines / tau).unflatten(2, {-1, patches}).logsumexp(-1);
}

// From that, v / tau [T, S P, 1] and the logarithms of one-hot labels [S, N].
Tensor OverSupports(const Tensor& matches, const Tensor& v,
                    const Tensor& members) {
  const Tensor each =
      (matches + v).unflatten(1, {members.size(0), -1}).logsumexp(2);
  return (each.unsqueeze(-1) + members.unsqueeze(1)).logsumexp(1);
}

class FewTure : public TokenLearner {
 public:
  explicit FewTure(const LearnerSpec& spec)
      : TokenLearner(spec.backbone),
        config_(spec.config.GetExtension(FewTureConfig::fewture)) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& /*context*/) const override {
    const int64_t patches = backbone()->patches();
    const Tensor tau = Lookup(model.weights, "head.log_tau").exp().squeeze();
    const Tensor keys = PatchTokens(support.encoded).flatten(1, 2);
    const Tensor members = OneHot(support.labels, support.ways, keys).log();
    const Tensor v = Importance(keys.detach(), support, members, tau.detach());
    return {[=](const Tensor& queries) {
      const Tensor cosines = Cosines(keys, PatchTokens(queries).flatten(1, 2));
      return Scored(
          OverSupports(OverPatches(cosines, patches, tau), v / tau, members),
          FirstToken(queries));
    }};
  }

 private:
  Tensor Importance(const Tensor& keys, const Support& support,
                    const Tensor& members, const Tensor& tau) const {
    const int64_t patches = backbone()->patches();
    const Tensor i = at::arange(keys.size(1), support.labels.options()),
                 image = i.floor_divide(patches);
    const Tensor hidden = support.labels.size(0) == support.ways
                              ? (i.unsqueeze(1) - i).abs().lt(config_.masked())
                              : image.unsqueeze(1).eq(image);
    const Tensor matches =
        OverPatches(Cosines(keys, keys) - 100 * hidden, patches, tau);
    Tensor v = keys.new_zeros({keys.size(0), keys.size(1), 1});
    const c10::AutoGradMode with_gradients(true);
    for (int step = 0; step < config_.steps(); ++step) {
      const Weights point = AsVariables({{"v", v}});
      const Tensor loss = CrossEntropy(
          OverSupports(matches, point.at("v") / tau, members), support.labels);
      v = v.sub(Gradient(keys.size(0) * loss, point).at("v"), config_.rate());
    }
    return v;
  }

  void Declare(Initializer& head) const override {
    head.Constant("log_tau", {1}, -std::log(features()) / 2);
  }

  FewTureConfig config_;
};

const RegisteredLearner kFewTure({
    .kind = "FEWTURE",
    .about = "Patch matches, weighted for each task (Hiller et al., 2022)",
    .make = Make<FewTure>,
    .spatial = true,
    .most_supports = 100,
});

}  // namespace
}  // namespace fsl
