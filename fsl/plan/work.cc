#include "fsl/plan/work.h"

#include <algorithm>
#include <cmath>

#include "fsl/plan/demands.h"

namespace fsl {
namespace {

double Supports(const EpisodeConfig& shape) {
  return 1.0 * shape.ways() * shape.shots();
}
double Queries(const EpisodeConfig& shape) {
  return 1.0 * shape.ways() * shape.queries();
}

// Adds `times` evaluations, each of `episodes` episodes from `images` images.
void AddTests(const RunConfig& config, const EpisodeConfig& shape, double times,
              double episodes, double images, Work& work) {
  const double views = config.eval().views();
  work.episodes += times * episodes;
  if (!EntryOf(config.learner()).AdaptsBackbone()) {
    work.encoded +=
        times * std::min(episodes * (Supports(shape) + Queries(shape)), images);
    work.episode_passes =
        views > 1 ? kForwardOnly * views * Supports(shape) : 0;
    return;
  }
  if (!config.learner().has_inner_loop()) {
    work.episode_passes =
        kForwardOnly * views * (2 * Supports(shape) + Queries(shape));
    return;
  }
  // With several views, the unadapted model scores the queries too.
  const double scorings = views > 1 ? views + 1 : 1;
  work.episode_passes = views * TestSteps(config) * Supports(shape) +
                        kForwardOnly * scorings * Queries(shape);
}

double StepPasses(const RunConfig& config) {
  if (config.backbone().frozen() && !EntryOf(config.learner()).spatial)
    return 0;
  const auto [shape, models, name, passes, crop_size] = TrainingDemand(config);
  const InnerLoopConfig& loop = config.learner().inner_loop();
  const double repeats = config.learner().has_inner_loop()
                             ? loop.steps() * (loop.second_order() ? 4 : 1)
                             : 1;
  return passes * models * (repeats * Supports(shape) + Queries(shape));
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
    case BackboneConfig::RESNET:
      return pixels * b.resnet().width() *
             (37 + b.resnet().width() * (0.5 * b.resnet().depth() - 1));
    case BackboneConfig::VIT: {
      const double tokens = 1 + pixels / std::pow(b.vit().patch(), 2),
                   d = b.vit().width();
      return b.vit().depth() * tokens * d * (12 * d + 2 * tokens);
    }
  }
  return 0;
}

Work WorkOf(const RunConfig& own, Stage stage, const Pack& pack) {
  Work work;
  const auto on = [&](Split split, const EpisodeConfig& shape, double times,
                      double episodes) {
    AddTests(own, shape, times, episodes, CountImages(pack.Classes(split)),
             work);
  };
  if (stage == Stage::kEval) {
    const EvalConfig& eval = own.eval();
    if (IsTiming(own)) return {eval.episodes() + 1.0, StepPasses(own)};
    AddTests(own, own.episode(), 1, eval.episodes(),
             CountImages(EvalClasses(eval, pack)), work);
  } else if (stage == Stage::kPretrain && !HasWeightsFile(own)) {
    const PretrainConfig& pretrain = own.pretrain();
    work = {1.0 * PretrainSteps(pretrain, pack),
            EntryOf(pretrain).passes * pretrain.batch_size()};
    on(Split::kVal, PretrainValidationShape(pretrain, pack),
       pretrain.validation().times(), pretrain.validation().episodes());
  } else if (stage == Stage::kTrain && own.train().steps() > 0) {
    const TrainConfig& train = own.train();
    work = {1.0 * train.steps(), StepPasses(own)};
    on(Split::kVal, own.episode(), train.validation().times(),
       train.validation().episodes());
    for (const Split split : {Split::kVal, Split::kTest})
      on(split, own.episode(), train.monitor().times(),
         4.0 * train.monitor().pairs());
  }
  // A frozen backbone embeds the training classes once.
  if (stage == Stage::kTrain &&
      (EntryOf(own.learner()).base_classes != LearnerEntry::kNothing ||
       (work.steps > 0 && work.step_passes == 0)))
    work.encoded += CountImages(pack.Classes(Split::kTrain));
  return work;
}

Held HeldAtPeak(const RunConfig& own, Stage stage) {
  // The weights, their gradients, the optimizer's state, the next of both, and
  // the best.
  constexpr double kTrainer = 6;
  // A task's weights, their gradients and the next weights.
  constexpr double kAdapting = 3;
  const bool adapts = own.learner().has_inner_loop();
  if (stage == Stage::kPretrain)
    return {HasWeightsFile(own)
                ? 0.0
                : EntryOf(own.pretrain()).passes * own.pretrain().batch_size(),
            kTrainer};
  // A batch that keeps nothing for a way back takes as much as a few images
  // that do.
  if (own.backbone().frozen()) return {4, kTrainer};
  if (stage == Stage::kEval && !IsTiming(own)) {
    const double views = adapts ? own.eval().views() : 1;
    return {views * std::max(Supports(own.episode()),
                             kForwardOnly * Queries(own.episode())),
            1 + kAdapting * views};
  }
  const auto [shape, models, name, work, crop_size] = TrainingDemand(own);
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
