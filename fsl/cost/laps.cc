#include "fsl/cost/laps.h"

#include <ATen/ops/rand.h>

#include <algorithm>
#include <limits>

#include "fsl/run/frozen.h"
#include "fsl/run/jobs.h"
#include "fsl/train/trainer.h"

namespace fsl {

absl::Status Laps::Advance(double /*done*/) {
  if (skipped_-- > 0) return absl::OkStatus();
  ends_.push_back(std::chrono::steady_clock::now());
  return ends_.back() - ends_.front() > budget_ ? absl::CancelledError()
                                                : absl::OkStatus();
}

double Laps::Median() const {
  std::vector<std::chrono::duration<double>> laps(ends_.size() - 1);
  for (size_t i = 0; i < laps.size(); ++i) laps[i] = ends_[i + 1] - ends_[i];
  std::ranges::sort(laps);
  return (laps[laps.size() / 2] + laps[(laps.size() - 1) / 2]).count() / 2;
}

Pack NoisePack(int size, int64_t classes, int64_t each, bool shared) {
  PackInfo info{.size = size};
  for (int64_t c = 0; c < classes; ++c) {
    info.classes.push_back(
        {std::to_string(c), Split::kTest, shared ? 0 : c * each, each});
  }
  const auto pixels = std::make_shared<std::vector<uint8_t>>(
      (shared ? 1 : classes) * each * ImageBytes(size));
  for (size_t i = 0; i < pixels->size(); ++i)
    (*pixels)[i] = RandomKey().Bits(i);
  return {info, std::shared_ptr<const uint8_t>(pixels, pixels->data())};
}

absl::Status TakeSteps(const RunConfig& own, Stage stage, at::Device device,
                       Laps& laps) {
  const bool pretrains = stage == Stage::kPretrain;
  const EpisodeConfig shape = TrainingDemand(own).episode;
  const int64_t classes = std::max(shape.ways(), 64);
  Loader loader(NoisePack(own.input().size(), classes,
                          shape.shots() + shape.queries(), true),
                Split::kTest, own.input(), device);
  if (ReadsFrozenFeatures(own))
    loader = loader.Holding(
        at::rand({shape.shots() + shape.queries(), BackboneOf(own)->features()})
            .to(device),
        0);
  const auto objective =
      (pretrains ? PretrainingOf : ObjectiveOf)(own, classes);
  Model model = objective->Init(RandomKey());
  if (model.statistics.contains(kBaseClasses))
    model.statistics[kBaseClasses] =
        at::rand({1, classes, BackboneOf(own)->features()});
  return Train({.objective = *objective,
                .loader = loader,
                .optimizer = pretrains ? own.pretrain().optimizer()
                                       : own.train().optimizer(),
                .steps = std::numeric_limits<int32_t>::max(),
                .logs_term_gradients = false},
               {On(device, model)}, laps)
      .status();
}

}  // namespace fsl
