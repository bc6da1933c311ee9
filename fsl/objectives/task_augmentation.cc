// Training on episodes whose pixels have been changed to be hard. Images are
// [T, S + Q, H, W, 3] here, the supports first.

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>

#include <array>
#include <numbers>
#include <optional>

#include "fsl/objectives/episodic.h"

namespace fsl {
namespace {

using at::Tensor;

Episode WithImages(Episode episode, const Tensor& images) {
  const int64_t supports = episode.support.size(1);
  episode.support = images.slice(1, 0, supports);
  episode.query = images.slice(1, supports);
  return episode;
}

// By one 3-to-3 convolution of a random size, with Xavier's normal weights.
Tensor RandomlyFiltered(const Tensor& images, RandomKey key) {
  constexpr std::array kSides = {1, 3, 5, 7, 11, 15};
  const int side = kSides[static_cast<size_t>(key.Uniform(1) * kSides.size())];
  const Tensor weight =
      Gaussian(key.Fork("weight"), {3, 3, side, side}, images) /
      (std::numbers::sqrt3 * side);
  return at::conv2d(images.flatten(0, 1).movedim(-1, 1), weight, {}, 1,
                    side / 2)
      .movedim(1, -1)
      .reshape_as(images);
}

// Adversarial task augmentation (Wang and Deng, 2021).
class Ata : public Episodic {
 public:
  explicit Ata(const ObjectiveSpec& spec)
      : Episodic(spec), config_(spec.config.GetExtension(AtaConfig::ata)) {}

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    Tensor x = at::cat({batch[0].support, batch[0].query}, 1);
    if (const auto key = Filter(context)) x = RandomlyFiltered(x, *key);
    return Episodic::Compute(
        model, {WithImages(batch[0], Ascend(model, batch[0], x, context))},
        context);
  }

 protected:
  // The key of this step's filter, if it has one.
  std::optional<RandomKey> Filter(const Context& context) const {
    const RandomKey key = context.key.Fork("filter");
    return key.Uniform(0) < config_.filter_probability() ? std::optional(key)
                                                         : std::nullopt;
  }

  // Gradient ascent on the learner's loss as at test.
  Tensor Ascend(const Model& model, const Episode& episode, Tensor images,
                Context context) const {
    context.training = false;
    const Model held{Detached(model.weights), model.statistics};
    for (int step = 0; step < config_.steps(); ++step) {
      const Weights point = AsVariables({{"x", images}});
      const Loss loss = Episodic::Compute(
          held, {WithImages(episode, point.at("x"))}, context);
      images =
          images.add(Gradient(images.size(0) * loss.Total(), point).at("x"),
                     config_.rate());
    }
    return images;
  }

 private:
  AtaConfig config_;
};

// What is left without the details of a one-level Haar transform: the mean of
// each 2x2 square.
Tensor LowBand(const Tensor& images) {
  const Tensor means = at::avg_pool2d(images.flatten(0, 1).movedim(-1, 1), 2, 2,
                                      0, /*ceil_mode=*/true);
  return means.repeat_interleave(2, 2)
      .repeat_interleave(2, 3)
      .slice(2, 0, images.size(2))
      .slice(3, 0, images.size(3))
      .movedim(1, -1)
      .reshape_as(images);
}

Tensor MutuallyAttended(const Tensor& view, const Tensor& x) {
  return view + (view + x) * (view * x).sigmoid();
}

// Frequency-aware prompting (Zhang et al., 2024): ATA, and two more views, with
// noise and with zeros for their details, whose answers must agree with it.
class Fap : public Ata {
 public:
  using Ata::Ata;

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Episode& e = batch[0];
    Tensor x = at::cat({e.support, e.query}, 1);
    const Tensor low = LowBand(x),
                 noise = Gaussian(context.key.Fork("details"), x.sizes(), x);
    Weights views = {{"noise", low + noise - LowBand(noise)}, {"zeros", low}};
    const auto key = Filter(context);
    if (key) x = RandomlyFiltered(x, *key);
    for (auto& [name, view] : views)
      view = key ? MutuallyAttended(RandomlyFiltered(view, *key), x)
                 : Ascend(model, e, view, context);
    x = Ascend(model, e, x, context);

    Loss loss;
    for (auto& [name, view] : views)
      view = Solve(model, WithImages(e, MutuallyAttended(view, x)),
                   context.Fork(name), "cls_" + name, loss);
    const Tensor log_p =
        Solve(model, WithImages(e, x), context, "cls", loss).log_softmax(-1);
    for (const auto& [name, logits] : views)
      loss.terms.push_back(
          {"kl_" + name, KlDivergence(log_p, logits.log_softmax(-1)).mean()});
    return loss;
  }
};

// An ascent's step goes back to the pixels alone, so it costs two thirds.
template <int kViews>
StepDemand AscentDemand(const ObjectiveConfig& config,
                        const EpisodeConfig& shape) {
  StepDemand demand = EpisodicDemand(config, shape);
  demand.passes =
      kViews + (kViews + 1) / 3.0 * config.GetExtension(AtaConfig::ata).steps();
  return demand;
}

const RegisteredObjective kAta({
    .kind = "ATA",
    .about =
        "Episodes made hard by ascent on their pixels (Wang and Deng, 2021)",
    .make = Make<Ata>,
    .demand = AscentDemand<1>,
    .needs_backbone = true,
});

const RegisteredObjective kFap({
    .kind = "FAP",
    .about = "ATA, with views that lack fine detail (Zhang et al., 2024)",
    .make = Make<Fap>,
    .demand = AscentDemand<3>,
    .needs_backbone = true,
});

}  // namespace
}  // namespace fsl
