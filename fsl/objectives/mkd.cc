#include "fsl/objectives/mkd.h"

namespace fsl {
namespace {

using at::Tensor;

// Eq. 17.
Tensor Distillation(const MkdConfig& config, const Tensor& teacher,
                    const Tensor& student) {
  const double t = config.temperature();
  const Tensor target = (teacher / t).softmax(-1);
  return SoftCrossEntropy(student / t,
                          config.detach_teacher() ? target.detach() : target);
}

// One of the two terms of eq. 18.
Tensor SoftenedKl(const MkdConfig& config, const Tensor& p, const Tensor& q) {
  const double t = config.temperature();
  return KlDivergence((config.soften_both() ? p / t : p).log_softmax(-1),
                      (q / t).log_softmax(-1))
      .mean();
}

}  // namespace

Tensor MkdLoss(const MkdConfig& config, const Prediction& teacher,
               const Prediction& student) {
  const auto output =
      config.on_logits() ? &Prediction::logits : &Prediction::scores;
  const Tensor &a = teacher.*output, &b = student.*output;
  const double t = config.temperature();
  return (config.kind() == MkdConfig::KD
              ? Distillation(config, a, b)
              : SoftenedKl(config, a, b) + SoftenedKl(config, b, a)) *
         (config.times_temperature_squared() ? t * t : 1);
}

}  // namespace fsl
