#include "fsl/train/optimizer.h"

#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fsl {
namespace {

using at::Tensor;

// The direction to step against, for the weight `name` and its gradient `g`.
Tensor Direction(const OptimizerConfig& config, int64_t step,
                 const std::string& name, const Tensor& g, Weights& slots) {
  // slot = keep slot + take x.
  const auto accumulate = [&](const char* which, double keep, double take,
                              const Tensor& x) {
    Tensor& slot = slots[name + which];
    slot = (slot.defined() ? slot * keep : at::zeros_like(x)).add_(x, take);
    return slot;
  };
  if (config.kind() == OptimizerConfig::SGD) {
    return g.add(accumulate("/velocity", config.momentum(), 1, g),
                 config.momentum());
  }
  if (config.kind() == OptimizerConfig::RMSPROP) {
    return g / (accumulate("/square", 0.9, 0.1, g.square()).sqrt() + 1e-10);
  }
  const auto unbiased_average = [&](const char* which, double beta,
                                    const Tensor& x) {
    return accumulate(which, beta, 1 - beta, x) /
           (1 - std::pow(beta, step + 1));
  };
  return unbiased_average("/mean", 0.9, g) /
         (unbiased_average("/square", 0.999, g.square()).sqrt() + 1e-8);
}

}  // namespace

double ScheduleFactor(const ScheduleConfig& schedule, int64_t step,
                      int64_t steps) {
  const double time = static_cast<double>(step) / steps;
  double factor = 1;
  switch (schedule.kind()) {
    case ScheduleConfig::CONSTANT:
      break;
    case ScheduleConfig::STAIRS: {
      const int64_t stair = step * schedule.stairs() / steps;
      return std::pow(schedule.factor(), stair);
    }
    case ScheduleConfig::MILESTONES:
      for (int i = 0; i < schedule.at_size() && time >= schedule.at(i); ++i) {
        factor = schedule.scale(i);
      }
      break;
    case ScheduleConfig::COSINE: {
      const double warmup = schedule.warmup();
      if (time < warmup) return std::min((step + 1) / (warmup * steps), 1.0);
      return (1 + std::cos(std::numbers::pi * (time - warmup) / (1 - warmup))) /
             2;
    }
  }
  return factor;
}

double Norm(const Weights& gradients) {
  Tensor total;
  for (const auto& [name, gradient] : gradients) {
    const Tensor squares = gradient.square().sum();
    total = total.defined() ? total + squares : squares;
  }
  return total.defined() ? std::sqrt(total.item<double>()) : 0;
}

Optimized Update(const OptimizerConfig& config, int64_t step, int64_t steps,
                 Optimized state, const Weights& gradients) {
  const double base_rate =
      config.rate() * ScheduleFactor(config.schedule(), step, steps);
  const double shrink = config.clip_norm() > 0
                            ? config.clip_norm() / (Norm(gradients) + 1e-6)
                            : 1;
  const bool decoupled = config.kind() == OptimizerConfig::ADAMW;
  for (const auto& [name, gradient] : gradients) {
    const double rate =
        base_rate *
        (name.starts_with("encoder.") ? 1 : config.head_rate_factor());
    Tensor& weight = state.weights.at(name);
    // One layout, so that a run resumed from a file does the same arithmetic.
    Tensor g = gradient.contiguous();
    if (shrink < 1) g = g * shrink;
    if (config.clip_value() > 0)
      g = g.clamp(-config.clip_value(), config.clip_value());
    if (decoupled) {
      weight = weight * (1 - rate * config.weight_decay());
    } else {
      g = g.add(weight, config.weight_decay());
    }
    weight = weight.sub(Direction(config, step, name, g, state.slots), rate);
  }
  return state;
}

}  // namespace fsl
