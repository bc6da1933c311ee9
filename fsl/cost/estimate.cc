#include "fsl/cost/estimate.h"

#include "fsl/config/fields.h"
#include "fsl/cost/laps.h"
#include "fsl/eval/evaluate.h"
#include "fsl/run/frozen.h"
#include "fsl/run/jobs.h"

namespace fsl {
namespace {

// The program itself, with LibTorch.
constexpr double kProgramBytes = 0.3e9;
// Multiply-adds, forward, in the largest step or episode that is tried whole.
constexpr double kSmallWork = 1.5e10;
constexpr double kTrialSeconds = 0.02;

// Takes episodes, whose images are encoded already, until `laps` cancels.
absl::Status TakeEpisodes(const RunConfig& own, Stage /*stage*/,
                          at::Device device, Laps& laps) {
  const EpisodeConfig& shape = own.episode();
  const Loader loader(NoisePack(own.input().size(), shape.ways(),
                                shape.shots() + shape.queries(), true),
                      Split::kTest, own.input(), device);
  const auto learner = LearnerOf(own);
  EpisodeScores scores;
  return Evaluate(
             *learner, On(device, learner->Init(RandomKey())), loader,
             {.shape = shape,
              .episodes = 1000,
              .views = own.eval().views(),
              .augment = own.eval().augment(),
              .uneven = own.has_eval() && own.learner().transductive()},
             [&](double done) {
               return scores["accuracy"].empty() ? absl::OkStatus()
                                                 : laps.Advance(done);
             },
             &scores)
      .status();
}

RunConfig Thawed(RunConfig config) {
  config.mutable_backbone()->clear_frozen();
  return config;
}

}  // namespace

Cost Estimator::Of(const RunConfig& own, Stage stage, const Pack& pack,
                   const Work& work) {
  const std::string network =
      Canonical(Thawed(own).backbone()) + Canonical(own.input());
  if (!backbones_.contains(network))
    backbones_[network] = TryBackbone(Thawed(own), device_);
  const Trial& trial = backbones_[network];

  // The seconds of `count` steps or episodes, of which `what` says the kind.
  const auto time = [&](double count, double passes, decltype(&TakeSteps) take,
                        const std::string& what) {
    if (count == 0) return 0.0;
    const auto [entry, fresh] = seconds_.try_emplace(
        absl::StrCat(network, Canonical(own.learner()),
                     Canonical(own.episode()), passes, what),
        passes * trial.seconds);
    if (fresh && passes * WorkPerImage(own) <= kSmallWork) {
      // Untrained weights may diverge.
      Laps laps(kTrialSeconds, device_);
      if (absl::IsCancelled(Caught(
              [&] { return take(own, stage, at::Device(device_), laps); })))
        entry->second = laps.Median();
    }
    return count * entry->second;
  };
  // Only the first run that needs a frozen backbone's features computes them.
  const bool are_kept =
      work.encoded > 0 && ReadsFrozenFeatures(own) &&
      !embedded_
           .insert(absl::StrCat(network, pack.info().fingerprint, Name(stage),
                                own.eval().split()))
           .second;
  const Held held = HeldAtPeak(own, stage);
  return {
      time(work.steps, work.step_passes, TakeSteps,
           "step" + Canonical(own.objective()) + Canonical(own.pretrain())) +
          time(work.episodes, work.episode_passes, TakeEpisodes, "episode") +
          (are_kept ? 0 : work.encoded) * trial.forward_seconds,
      kProgramBytes + pack.images() * ImageBytes(pack.info().size) +
          held.images * trial.bytes + held.weights * trial.weight_bytes};
}

}  // namespace fsl
