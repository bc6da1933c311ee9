// Noise on each block's channels in training, which imitates other domains.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/softplus.h>

#include <cmath>

#include "fsl/objectives/episodic.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kScaleDeviation = 0.3, kShiftDeviation = 0.5;

// x (1 + a e1) + b e2, with one draw of e for each channel. a and b are [C].
Tensor Perturbed(const Tensor& maps, const Tensor& a, const Tensor& b,
                 RandomKey key) {
  const Tensor e = Gaussian(key, {2, maps.size(1)}, a);
  return maps * (1 + a * e[0]).view({-1, 1, 1}).type_as(maps) +
         (b * e[1]).view({-1, 1, 1}).type_as(maps);
}

// Feature-wise transformation (Tseng et al., 2020), with its fixed deviations.
class FeatureWise : public Episodic {
 public:
  using Episodic::Episodic;

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Tensor one = model.weights.begin()->second.new_ones({1});
    const BlockHook perturb = [&](int block, const Tensor& maps) {
      return Perturbed(maps, kScaleDeviation * one, kShiftDeviation * one,
                       context.key.Fork("noise").Fork(block));
    };
    Context noisy = context;
    noisy.hook = &perturb;
    return Episodic::Compute(model, batch, noisy);
  }
};

// |G - G'|^2 / (2 H W C)^2 for the Gram matrices of two maps [B, C, H, W].
Tensor GramDistance(const Tensor& a, const Tensor& b) {
  const auto gram = [](const Tensor& x) {
    return x.flatten(2).matmul(x.flatten(2).mT()) / (2 * x[0].numel());
  };
  return (gram(a) - gram(b)).square().sum({1, 2}).mean();
}

// Adversarial feature augmentation (Hu and Ma, 2022): the backbone learns to
// hide that noise from a discriminator, and late in the run the deviations
// resist.
class Afa : public Episodic {
 public:
  using Episodic::Episodic;

  Model Init(RandomKey key) const override {
    Initializer aux(key, "aux.");
    const std::vector<int64_t> widths = learner().backbone()->block_channels();
    for (int i = 0; i < std::ssize(widths); ++i) {
      aux.Constant(c10::str("scale", i), {widths[i]}, kScaleDeviation);
      aux.Constant(c10::str("shift", i), {widths[i]}, kShiftDeviation);
    }
    aux.Affine("fc1", {100, widths.back()});
    aux.Norm("bn", 100);
    aux.Affine("fc2", {2, 100});
    return Merge(Episodic::Init(key), aux.model());
  }

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Layers aux(model, "aux.", {});
    // Held until epoch 150 of 400, then trained, and from epoch 250 reversed.
    const double reversal = context.progress < 0.375   ? 0
                            : context.progress < 0.625 ? -1
                                                       : 1;
    const auto deviation = [&](const char* name, int block) {
      return at::softplus(
          ReverseGradient(aux.Parameter(c10::str(name, block))[0], reversal),
          100);
    };
    std::vector<Tensor> clean, noisy;
    const BlockHook watch = [&](int /*block*/, const Tensor& maps) {
      clean.push_back(maps.type_as(aux.Parameter("fc1.bias")));
      return maps;
    };
    const BlockHook perturb = [&](int block, const Tensor& maps) {
      Tensor y =
          Perturbed(maps, deviation("scale", block), deviation("shift", block),
                    context.key.Fork("noise").Fork(block));
      noisy.push_back(y.type_as(aux.Parameter("fc1.bias")));
      return y;
    };
    Context stream = context;
    stream.hook = &perturb;
    Loss loss = Episodic::Compute(model, batch, stream);
    // The running statistics are the clean stream's, as the test images will
    // be.
    stream.hook = &watch;
    EncodeTogether(learner(), model, batch, stream, loss);

    const double lambda = std::tanh(context.progress / 2);
    const Tensor features = ReverseGradient(
        at::cat({clean.back(), noisy.back()}).mean({2, 3}), lambda);
    const Tensor domains = at::arange(2, batch[0].query_labels.options())
                               .repeat_interleave(clean[0].size(0));
    Tensor gram = features.new_zeros({});
    for (size_t i = 0; i < clean.size(); ++i)
      gram = gram + GramDistance(clean[i], noisy[i]);
    loss.terms.push_back(
        {"domain",
         CrossEntropy(
             aux.Linear(
                 "fc2",
                 aux.Standardize("bn", aux.Linear("fc1", features.unsqueeze(0)),
                                 kRelu)),
             domains)});
    loss.terms.push_back({"gram", gram / std::ssize(clean), lambda});
    return loss;
  }
};

const RegisteredObjective kFeatureWise({
    .kind = "FT",
    .about = "Noise on each block's channels (Tseng et al., 2020)",
    .make = Make<FeatureWise>,
    .demand = EpisodicDemand,
    .needs_backbone = true,
    .hooks_blocks = true,
});

const RegisteredObjective kAfa({
    .kind = "AFA",
    .about = "Such noise, hidden from a discriminator (Hu and Ma, 2022)",
    .make = Make<Afa>,
    .demand =
        [](const ObjectiveConfig& config, const EpisodeConfig& shape) {
          StepDemand demand = EpisodicDemand(config, shape);
          demand.passes = 2;
          return demand;
        },
    .needs_backbone = true,
    .hooks_blocks = true,
});

}  // namespace
}  // namespace fsl
