#include "fsl/runner/work.h"

#include <algorithm>
#include <cmath>

#include "fsl/runner/stages.h"

namespace fsl {
namespace {

// A forward and a backward pass cost about three forward passes.
constexpr double kWithBackward = 3;

double WorkPerImage(const RunConfig& config) {
  const BackboneConfig& b = config.backbone();
  const double pixels = std::pow(config.input().size(), 2);
  switch (b.kind()) {
    case BackboneConfig::CONV4:
      return pixels * b.conv4().width() * (27 + 3.0 * b.conv4().width());
    case BackboneConfig::RESNET12:
      return pixels * 121 * std::pow(b.resnet12().width(), 2);
    case BackboneConfig::WRN:
      return pixels * 13100 * std::pow(b.wrn().widen(), 2);
    case BackboneConfig::WRN_PREACTIVATION:
      return pixels * 57800 * std::pow(b.wrn().widen(), 2);
  }
  return 0;
}

// These three count forward passes of one image.

double EvaluationPasses(const RunConfig& config, const EpisodeConfig& shape,
                        double episodes, double views, double images) {
  const double supports = shape.ways() * shape.shots();
  const double queries = shape.ways() * shape.queries();
  if (!config.learner().has_inner_loop()) {
    return std::min(episodes * (supports + queries), images) +
           episodes * (views - 1) * supports;
  }
  const InnerLoopConfig& loop = config.learner().inner_loop();
  const int steps = loop.test_steps() < 0 ? loop.steps() : loop.test_steps();
  return episodes * views * (kWithBackward * steps * supports + queries);
}

double StepPasses(const RunConfig& config) {
  const EpisodeConfig shape = TrainingDemand(config);
  const InnerLoopConfig& loop = config.learner().inner_loop();
  const double repeats = config.learner().has_inner_loop()
                             ? loop.steps() * (loop.second_order() ? 4 : 1)
                             : 1;
  const double tasks = config.objective().has_llc()
                           ? config.objective().llc().views()
                           : config.objective().episodic().tasks();
  return kWithBackward * tasks * shape.ways() *
         (repeats * shape.shots() + shape.queries());
}

double Passes(const RunConfig& config, Stage stage, const Pack& pack) {
  const auto validation = [&](const ValidationConfig& v,
                              const EpisodeConfig& shape) {
    return v.times() * EvaluationPasses(config, shape, v.episodes(), 1,
                                        CountImages(pack, Split::kVal));
  };
  switch (stage) {
    case Stage::kPretrain:
      return kWithBackward * config.pretrain().epochs() *
                 CountImages(pack, Split::kTrain) +
             validation(config.pretrain().validation(),
                        PretrainValidationShape(pack));
    case Stage::kTrain:
      if (config.train().steps() == 0) return 1;
      return config.train().steps() * StepPasses(config) +
             validation(config.train().validation(), config.episode());
    case Stage::kEval:
      return EvaluationPasses(config, config.episode(),
                              config.eval().episodes(), config.eval().views(),
                              CountImages(pack, EvalSplit(config.eval())));
  }
  return 0;
}

}  // namespace

double EstimateWork(const RunConfig& config, Stage stage, const Pack& pack) {
  const RunConfig own = StageConfig(config, stage, pack);
  return WorkPerImage(own) * Passes(own, stage, pack);
}

}  // namespace fsl
