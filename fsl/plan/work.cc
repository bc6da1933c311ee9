#include "fsl/plan/work.h"

#include <algorithm>
#include <cmath>

#include "fsl/plan/demands.h"

namespace fsl {
namespace {

constexpr double kForwardOnly = 1.0 / 3;

double Supports(const EpisodeConfig& shape) {
  return 1.0 * shape.ways() * shape.shots();
}
double Queries(const EpisodeConfig& shape) {
  return 1.0 * shape.ways() * shape.queries();
}

double EvaluationPasses(const RunConfig& config, const EpisodeConfig& shape,
                        double episodes, double views, double images) {
  if (!config.learner().has_inner_loop()) {
    return kForwardOnly *
           (std::min(episodes * (Supports(shape) + Queries(shape)), images) +
            episodes * (views - 1) * Supports(shape));
  }
  // With several views, the unadapted model scores the queries too.
  const double scorings = views > 1 ? views + 1 : 1;
  return episodes * (views * TestSteps(config) * Supports(shape) +
                     kForwardOnly * scorings * Queries(shape));
}

double StepPasses(const RunConfig& config) {
  const auto [shape, models, name] = TrainingDemand(config);
  const InnerLoopConfig& loop = config.learner().inner_loop();
  const double repeats = config.learner().has_inner_loop()
                             ? loop.steps() * (loop.second_order() ? 4 : 1)
                             : 1;
  return models * (repeats * Supports(shape) + Queries(shape));
}

}  // namespace

double WorkPerImage(const RunConfig& own) {
  const BackboneConfig& b = own.backbone();
  const double pixels = std::pow(own.input().size(), 2);
  switch (b.kind()) {
    case BackboneConfig::CONV4:
      return pixels * b.conv4().width() * (27 + 3.0 * b.conv4().width());
    case BackboneConfig::RESNET12:
      return pixels * 121 * std::pow(b.resnet12().width(), 2);
    case BackboneConfig::WRN:
      return pixels * 13100 * std::pow(b.wrn().widen(), 2);
    case BackboneConfig::WRN_PREACTIVATION:
      return pixels * 57800 * std::pow(b.wrn().widen(), 2);
    case BackboneConfig::VIT: {
      const double tokens = 1 + pixels / std::pow(b.vit().patch(), 2),
                   d = b.vit().width();
      return b.vit().depth() * tokens * d * (12 * d + 2 * tokens);
    }
  }
  return 0;
}

double ImagePasses(const RunConfig& own, Stage stage, const Pack& pack) {
  const auto on = [&](Split split, const EpisodeConfig& shape,
                      double episodes) {
    return EvaluationPasses(own, shape, episodes, 1,
                            CountImages(pack.Classes(split)));
  };
  if (stage == Stage::kEval) {
    const EvalConfig& eval = own.eval();
    if (IsTiming(own)) return (eval.episodes() + 1) * StepPasses(own);
    return EvaluationPasses(own, own.episode(), eval.episodes(), eval.views(),
                            CountImages(EvalClasses(eval, pack)));
  }
  if (stage == Stage::kPretrain) {
    if (HasWeightsFile(own)) return 1;
    const ValidationConfig& v = own.pretrain().validation();
    return own.pretrain().epochs() * CountImages(pack.Classes(Split::kTrain)) +
           v.times() * on(Split::kVal,
                          PretrainValidationShape(own.pretrain(), pack),
                          v.episodes());
  }
  const TrainConfig& train = own.train();
  if (train.steps() == 0) return 1;
  const double monitored = 4.0 * train.monitor().pairs();
  return train.steps() * StepPasses(own) +
         train.validation().times() *
             on(Split::kVal, own.episode(), train.validation().episodes()) +
         train.monitor().times() * (on(Split::kVal, own.episode(), monitored) +
                                    on(Split::kTest, own.episode(), monitored));
}

Held HeldAtPeak(const RunConfig& own, Stage stage) {
  // The weights, their gradients, the optimizer's state, the next of both, and
  // the best.
  constexpr double kTrainer = 6;
  // A task's weights, their gradients and the next weights.
  constexpr double kAdapting = 3;
  const bool adapts = own.learner().has_inner_loop();
  if (stage == Stage::kPretrain)
    return {HasWeightsFile(own) ? 0.0 : own.pretrain().batch_size(), kTrainer};
  if (stage == Stage::kEval && !IsTiming(own)) {
    const double views = adapts ? own.eval().views() : 1;
    return {views * std::max(Supports(own.episode()),
                             kForwardOnly * Queries(own.episode())),
            1 + kAdapting * views};
  }
  const auto [shape, models, name] = TrainingDemand(own);
  if (!adapts) return {models * (Supports(shape) + Queries(shape)), kTrainer};
  const InnerLoopConfig& loop = own.learner().inner_loop();
  // Second order keeps each step's weights, and one step's forward and backward
  // pass.
  const double path = loop.second_order() ? loop.steps() : 0;
  const double passes = loop.second_order() ? 3 : 1;
  return {models * std::max(Queries(shape), passes * Supports(shape)),
          kTrainer + models * (kAdapting + path)};
}

}  // namespace fsl
