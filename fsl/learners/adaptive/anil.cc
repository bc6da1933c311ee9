// ANIL (Raghu et al., 2020) adapts a linear head alone. So does meta-transfer
// learning (Sun et al., 2019), which also keeps the pre-trained convolutions,
// and learns a scale for each of their kernels.

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/rivals.pb.h"

namespace fsl {
namespace {

using at::Tensor;

class Anil : public Learner {
 public:
  explicit Anil(const LearnerSpec& spec)
      : Learner(spec.backbone),
        config_(spec.config.GetExtension(HeadLoopConfig::head_loop)),
        temperature_(spec.config.temperature()),
        ways_(spec.ways) {}

  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override {
    const Tensor& x = support.encoded;
    const Tensor truth = OneHot(support.labels, support.ways, x);
    Tensor weight = Lookup(model.weights, "head.linear.weight")
                        .expand({x.size(0), support.ways, -1});
    Tensor bias = Lookup(model.weights, "head.linear.bias").unsqueeze(1);
    const bool tests = !context.training && config_.test_steps() >= 0;
    for (int i = 0; i < (tests ? config_.test_steps() : config_.steps()); ++i) {
      const Tensor errors =
          (bias.baddbmm(x, weight.mT()).softmax(-1) - truth) / x.size(1);
      const auto step = [&](const Tensor& from, const Tensor& gradient) {
        return from.sub(config_.second_order() ? gradient : gradient.detach(),
                        config_.rate());
      };
      weight = step(weight, errors.mT().bmm(x));
      bias = step(bias, errors.sum(1, /*keepdim=*/true));
    }
    return {[weight, bias, temperature = temperature_](const Tensor& queries) {
      return Scored(queries.matmul(weight.mT()) + bias, queries, temperature);
    }};
  }

 protected:
  void Declare(Initializer& head) const override {
    head.Affine("linear", {ways_, features()});
  }

 private:
  HeadLoopConfig config_;
  double temperature_;
  int64_t ways_;
};

class Mtl : public Anil {
 public:
  using Anil::Anil;

  Encoded Encode(const Model& model, const Tensor& images,
                 const Context& context) const override {
    Model scaled = model;
    for (auto& [name, weight] : scaled.weights) {
      if (IsConvolution(weight) && name.starts_with("encoder."))
        weight = weight.detach() * Lookup(model.weights, "head.scales." + name);
    }
    return Anil::Encode(scaled, images, context);
  }

 private:
  static bool IsConvolution(const Tensor& weight) { return weight.dim() == 5; }

  void Declare(Initializer& head) const override {
    Anil::Declare(head);
    for (const auto& [name, weight] : backbone()->Init(RandomKey()).weights) {
      if (IsConvolution(weight))
        head.Constant("scales." + name, {weight.size(1), weight.size(2), 1, 1},
                      1);
    }
  }
};

const RegisteredLearner kAnil({
    .kind = "ANIL",
    .about = "MAML that adapts the head alone (Raghu et al., 2020)",
    .make = Make<Anil>,
    .has_temperature = true,
    .tied_to_ways = true,
});

const RegisteredLearner kMtl({
    .kind = "MTL",
    .about = "ANIL on scaled pre-trained kernels (Sun et al., 2019)",
    .make = Make<Mtl>,
    .has_temperature = true,
    .tied_to_ways = true,
    .scales_backbone = true,
});

}  // namespace
}  // namespace fsl
