#include "fsl/runner/checks.h"

#include <algorithm>
#include <string>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/runner/stages.h"

namespace fsl {
namespace {

absl::Status CheckSchedule(const char* stage, const ScheduleConfig& schedule) {
  if ((schedule.kind() != ScheduleConfig::MILESTONES ||
       schedule.at_size() > 0) &&
      schedule.at_size() == schedule.scale_size() &&
      std::ranges::is_sorted(schedule.at())) {
    return absl::OkStatus();
  }
  return InputError(stage,
                    ".optimizer.schedule needs rising times in `at`, and one "
                    "`scale` for each.");
}

absl::Status CheckMamlHead(const RunConfig& config) {
  const int ways = config.episode().ways();
  if (config.learner().kind() != LearnerConfig::MAML ||
      TrainingDemand(config).ways() == ways) {
    return absl::OkStatus();
  }
  return InputError(
      "MAML's head has one output for each of ", ways,
      " classes, so it cannot train on episodes of other ways, as "
      "MLMT, mlmt_sized and train.ways ask. Use UNICORN_MAML or PROTOMAML.");
}

absl::Status CheckAdaptation(const RunConfig& full) {
  const bool adapts = full.learner().has_inner_loop();
  if (full.objective().llc().on_latents() && !adapts) {
    return InputError(
        "objective.llc.on_latents needs features that depend on the supports. "
        "Use a learner of the MAML family.");
  }
  if (full.eval().grad_cam_episodes() > 0 &&
      (!adapts || full.backbone().has_vit())) {
    return InputError(
        "eval.grad_cam_episodes needs a learner of the MAML family on a "
        "convolutional backbone.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckConfig(const RunConfig& config) {
  RunConfig full = config;
  Complete(full);
  FSL_RETURN_IF_ERROR(CheckBounds(full));
  if (full.train().ways() == 1)
    return InputError("train.ways must be 0 or at least 2.");
  FSL_RETURN_IF_ERROR(
      CheckSchedule("pretrain", full.pretrain().optimizer().schedule()));
  FSL_RETURN_IF_ERROR(
      CheckSchedule("train", full.train().optimizer().schedule()));
  for (const AugmentConfig* augment :
       {&full.pretrain().augment(), &full.objective().episodic().augment(),
        &full.objective().llc().augment(), &full.eval().augment()}) {
    if (augment->min_blur_sigma() > augment->max_blur_sigma()) {
      return InputError("min_blur_sigma must be at most max_blur_sigma.");
    }
  }
  if (const InputConfig& input = full.input();
      input.normalization() == InputConfig::CUSTOM &&
      (input.mean_size() != 3 || input.deviation_size() != 3)) {
    return InputError(
        "input.normalization CUSTOM needs three numbers in input.mean, and "
        "three in input.deviation.");
  }
  if (full.backbone().vit().width() % full.backbone().vit().heads() != 0) {
    return InputError("backbone.vit.heads must divide backbone.vit.width.");
  }
  FSL_RETURN_IF_ERROR(CheckAdaptation(full));
  return CheckMamlHead(full);
}

absl::Status CheckApplies(const RunConfig& written,
                          std::span<const RunConfig> configs) {
  std::map<std::string, std::string> unused = SetFields(written);
  for (const RunConfig& config : configs) {
    for (const auto& [path, value] : SetFields(Effective(config)))
      unused.erase(path);
  }
  if (unused.empty()) return absl::OkStatus();
  const std::string& path = unused.begin()->first;
  return InputError(
      path, " has no effect, because ",
      path.starts_with("pretrain.")
          ? "pretrain.epochs is 0, pretrain.weights is set or "
          : "",
      "it belongs to another `kind` than the one in use. Remove it, or change "
      "that.");
}

}  // namespace fsl
