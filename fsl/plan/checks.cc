#include "fsl/plan/checks.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/resnet_shapes.h"
#include "fsl/plan/stages.h"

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

template <typename Entry>
absl::Status CheckKind(const char* field, const std::string& kind) {
  const auto& all = Registered<Entry>::All();
  if (all.contains(kind)) return absl::OkStatus();
  return InputError(field, " is ", kind, ", which this program lacks. It has ",
                    absl::StrJoin(all, " ",
                                  [](std::string* out, const auto& each) {
                                    *out += each.first;
                                  }),
                    ".");
}

absl::Status CheckKinds(const RunConfig& config) {
  FSL_RETURN_IF_ERROR(
      CheckKind<LearnerEntry>("learner.kind", config.learner().kind()));
  FSL_RETURN_IF_ERROR(CheckKind<PretrainingEntry>(
      "pretrain.objective", config.pretrain().objective()));
  return CheckKind<ObjectiveEntry>("objective.kind", config.objective().kind());
}

absl::Status CheckRanges(const RunConfig& full) {
  auto fields = SetFields(full);
  for (const auto& [path, value] : fields) {
    if (!path.ends_with(".min_blur_sigma") && !path.ends_with(".min_crop_area"))
      continue;
    const std::string most = absl::StrReplaceAll(path, {{".min_", ".max_"}});
    if (std::stod(value) > std::stod(fields.at(most)))
      return InputError(path, " must be at most ",
                        most.substr(most.rfind('.') + 1), ".");
  }
  return absl::OkStatus();
}

// Whether the objective has a meaning for this learner and backbone.
absl::Status CheckWrapping(const RunConfig& full) {
  const LearnerEntry& learner = EntryOf(full.learner());
  const ObjectiveEntry& objective = EntryOf(full.objective());
  if (!Trains(full) &&
      (objective.kind != ObjectiveConfig().kind() || IsTiming(full))) {
    return InputError(learner.kind, " only fits each episode's supports, so ",
                      IsTiming(full) ? "it has no training step to time"
                                     : objective.kind + " has nothing to train",
                      ". Use a learner that trains, such as META_BASELINE.");
  }
  if (objective.ignores_learner && learner.trains) {
    return InputError(
        objective.kind, " trains the backbone alone, and would leave ",
        learner.kind,
        " untrained. Use a learner that only fits the supports, such as RFS.");
  }
  const bool frozen = Effective(full).backbone().frozen();
  if (frozen && (objective.needs_backbone || learner.AdaptsBackbone() ||
                 learner.scales_backbone)) {
    return InputError(
        objective.needs_backbone ? objective.kind : learner.kind,
        " changes the backbone, which ",
        full.backbone().frozen() ? "backbone.frozen" : learner.kind,
        " holds. Change one of the two.");
  }
  if (objective.hooks_blocks && learner.AdaptsBackbone()) {
    return InputError(objective.kind,
                      " disturbs one pass over the whole episode, but ",
                      learner.kind,
                      " runs the backbone again for each task. Use a learner "
                      "such as PROTONET or GNN.");
  }
  const bool pretrains = full.pretrain().epochs() > 0 && !HasWeightsFile(full);
  for (const auto& [hooks, kind] :
       {std::pair(objective.hooks_blocks, objective.kind),
        {learner.conditions_backbone, learner.kind},
        {pretrains && EntryOf(full.pretrain()).hooks_blocks,
         full.pretrain().objective()}}) {
    if (hooks && full.backbone().has_vit())
      return InputError(
          kind,
          " works on the maps of each block. Use a convolutional backbone.");
  }
  return absl::OkStatus();
}

absl::Status CheckLimits(const RunConfig& full) {
  const LearnerEntry& learner = EntryOf(full.learner());
  for (const EpisodeConfig& shape :
       {full.episode(), TrainingDemand(full).episode}) {
    if (learner.most_ways != nullptr &&
        shape.ways() > learner.most_ways(full.learner())) {
      return InputError(
          learner.kind, " serves at most ", learner.most_ways(full.learner()),
          " classes with these settings, and an episode has ", shape.ways(),
          ". Lower the ways, or change its settings.");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckLearner(const RunConfig& full) {
  FSL_RETURN_IF_ERROR(CheckWrapping(full));
  FSL_RETURN_IF_ERROR(CheckLimits(full));
  const LearnerEntry& learner = EntryOf(full.learner());
  if (const auto check = EntryOf(full.objective()).check)
    FSL_RETURN_IF_ERROR(check(full.objective(), full.learner()));
  if (const int ways = full.episode().ways();
      learner.tied_to_ways && TrainingDemand(full).episode.ways() != ways) {
    return InputError(
        learner.kind, "'s head has one output for each of ", ways,
        " classes, so it cannot train on episodes of other ways, as "
        "MLMT, mlmt_sized and train.ways ask. Use a learner such as "
        "UNICORN_MAML or PROTONET.");
  }
  if (full.eval().grad_cam_episodes() > 0 &&
      (!learner.has_inner_loop || full.backbone().has_vit())) {
    return InputError(
        "eval.grad_cam_episodes needs a learner of the MAML family on a "
        "convolutional backbone.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckConfig(const RunConfig& config) {
  FSL_RETURN_IF_ERROR(CheckKinds(config));
  const RunConfig full = WithDefaults(config);
  FSL_RETURN_IF_ERROR(CheckBounds(full));
  if (full.train().ways() == 1)
    return InputError("train.ways must be 0 or at least 2.");
  FSL_RETURN_IF_ERROR(
      CheckSchedule("pretrain", full.pretrain().optimizer().schedule()));
  FSL_RETURN_IF_ERROR(
      CheckSchedule("train", full.train().optimizer().schedule()));
  FSL_RETURN_IF_ERROR(CheckRanges(full));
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
  if (ResNetOfDepth(full.backbone().resnet().depth()) == nullptr)
    return InputError(
        "backbone.resnet.depth must be 10, 18, 34, 50, 101 or 152.");
  return CheckLearner(full);
}

absl::Status CheckReplaces(const LearnerConfig& trained,
                           const LearnerConfig& tested) {
  const auto& known = RegisteredLearner::All();
  if (trained.kind() == tested.kind() || !known.contains(trained.kind()))
    return absl::OkStatus();
  const LearnerEntry &before = EntryOf(trained), &now = EntryOf(tested);
  if (before.scales_backbone) {
    return InputError(
        before.kind, " learned scales for the backbone, which ", now.kind,
        " would drop. Keep the learner, or name the pre-training's run.");
  }
  if (now.base_classes != LearnerEntry::kNothing &&
      now.base_classes != before.base_classes) {
    return InputError(
        now.kind, " needs the training classes' features, which a model of ",
        before.kind,
        " lacks. Train with that learner, or use one such as RFS.");
  }
  return absl::OkStatus();
}

absl::Status CheckApplies(const RunConfig& written,
                          std::span<const RunConfig> configs) {
  std::map<std::string, std::string> unused = SetFields(written);
  for (const RunConfig& config : configs) {
    FSL_RETURN_IF_ERROR(CheckKinds(config));
    for (const auto& [path, value] : SetFields(Effective(config)))
      unused.erase(path);
  }
  if (unused.empty()) return absl::OkStatus();
  const std::string& path = unused.begin()->first;
  if (path.starts_with("train.") && std::ranges::none_of(configs, Trains)) {
    return InputError(path, " has no effect, because ",
                      configs[0].learner().kind(),
                      " does not train. Remove it, or use another learner.");
  }
  return InputError(
      path, " has no effect, because ",
      path.starts_with("pretrain.")
          ? "pretrain.epochs is 0, pretrain.weights is set or "
          : "",
      "it belongs to another `kind` than the one in use. Remove it, or change "
      "that.");
}

}  // namespace fsl
