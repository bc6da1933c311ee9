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

// `who` needs episodes of `shape`, and `remedy` names the fields that set it.
absl::Status CheckSupply(const std::string& dataset, const Pack& pack,
                         Split split, const EpisodeConfig& shape,
                         const std::string& who, const std::string& remedy) {
  const std::vector<PackClass> classes = pack.Classes(split);
  if (std::ssize(classes) < shape.ways()) {
    return InputError(
        "data set \"", dataset, "\" has ", classes.size(), " ",
        SplitName(split), " classes, and ", who, " needs ", shape.ways(),
        ". Import more classes, or lower the ways (", remedy, ").");
  }
  const int needed = shape.shots() + shape.queries();
  const PackClass& smallest =
      *std::ranges::min_element(classes, {}, &PackClass::count);
  if (smallest.count >= needed) return absl::OkStatus();
  const auto few = std::ranges::count_if(
      classes, [&](const PackClass& c) { return c.count < needed; });
  return InputError(SplitName(split), " class \"", smallest.name,
                    "\" of data set \"", dataset, "\" has ", smallest.count,
                    " images, and ", who, " needs ", needed, " (",
                    shape.shots(), " support + ", shape.queries(), " query); ",
                    few, " of ", classes.size(),
                    " classes have too few. Add images, or lower the shots "
                    "or queries (",
                    remedy, ").");
}

absl::Status CheckPixels(const RunConfig& config, const Pack& pack) {
  const BackboneConfig& backbone = config.backbone();
  const int size =
      config.input().size() > 0 ? config.input().size() : pack.info().size;
  const int least = backbone.kind() == BackboneConfig::CONV4
                        ? 1 << backbone.conv4().pooled_blocks()
                        : 16;
  if (size < least) {
    return InputError("the backbone needs at least ", least,
                      " pixels a side, and gets ", size, ". Raise input.size.");
  }
  if (config.input().resize_to() > 0 && config.input().resize_to() < size) {
    return InputError(
        "input.resize_to must be 0, or at least the input's size of ", size,
        ".");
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
  return CheckMamlHead(full);
}

absl::Status CheckApplies(const RunConfig& written,
                          std::span<const RunConfig> configs) {
  std::map<std::string, std::string> unused = SetFields(written);
  for (RunConfig config : configs) {
    Complete(config);
    if (config.pretrain().epochs() == 0) {
      config.clear_pretrain();
      config.mutable_pretrain()->set_epochs(0);
    }
    for (const auto& [path, value] : SetFields(config)) unused.erase(path);
  }
  if (unused.empty()) return absl::OkStatus();
  const std::string& path = unused.begin()->first;
  return InputError(
      path, " has no effect, because ",
      path.starts_with("pretrain.") ? "pretrain.epochs is 0 or " : "",
      "it belongs to another `kind` than the one in use. Remove it, or change "
      "that.");
}

absl::Status CheckData(const RunConfig& config, Stage stage, const Pack& pack) {
  FSL_RETURN_IF_ERROR(CheckPixels(config, pack));
  const auto supply = [&](Split split, const EpisodeConfig& shape,
                          const std::string& who, const std::string& remedy) {
    return CheckSupply(config.dataset(), pack, split, shape, who, remedy);
  };
  const std::string episode = "episode { ways: N shots: K queries: Q }";
  switch (stage) {
    case Stage::kPretrain:
      if (pack.Classes(Split::kTrain).size() < 2) {
        return InputError("data set \"", config.dataset(),
                          "\" has under 2 train classes to "
                          "pre-train on. Import more classes.");
      }
      if (config.pretrain().validation().times() == 0) return absl::OkStatus();
      return supply(Split::kVal, PretrainValidationShape(pack),
                    "pre-training's validation",
                    "or skip it: pretrain { validation { times: 0 } }");
    case Stage::kTrain: {
      if (config.train().steps() == 0) return absl::OkStatus();
      const EpisodeConfig demand = TrainingDemand(config);
      const bool sized = demand.ways() != TrainingShape(config).ways();
      FSL_RETURN_IF_ERROR(
          supply(Split::kTrain, demand,
                 sized ? "an MLMT step, at 3N ways, 2K shots and 2Q queries,"
                       : "training",
                 "train { ways: N shots: K queries: Q }"));
      if (config.train().validation().times() == 0) return absl::OkStatus();
      return supply(Split::kVal, config.episode(), "validation", episode);
    }
    case Stage::kEval:
      return supply(EvalSplit(config.eval()), config.episode(), "testing",
                    episode);
  }
  return absl::OkStatus();
}

}  // namespace fsl
