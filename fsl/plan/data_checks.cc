// The checks of checks.h that need the data.

#include <algorithm>
#include <string>

#include "fsl/base/status.h"
#include "fsl/episodes/sampling.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"

namespace fsl {
namespace {

constexpr char kEpisodeFields[] = "episode { ways: N shots: K queries: Q }";

// `split` is a word and a space, or nothing. `who` needs episodes of `shape`,
// and `remedy` names the fields that set it.
absl::Status CheckSupply(const std::string& dataset, const std::string& split,
                         const std::vector<PackClass>& classes,
                         const EpisodeConfig& shape, const std::string& who,
                         const std::string& remedy) {
  if (std::ssize(classes) < shape.ways()) {
    return InputError("data set \"", dataset, "\" has ", classes.size(), " ",
                      split, "classes, and ", who, " needs ", shape.ways(),
                      ". Import more classes, or lower the ways (", remedy,
                      ").");
  }
  const int needed = shape.shots() + shape.queries();
  const PackClass& smallest =
      *std::ranges::min_element(classes, {}, &PackClass::count);
  if (smallest.count >= needed) return absl::OkStatus();
  const auto few = std::ranges::count_if(
      classes, [&](const PackClass& c) { return c.count < needed; });
  return InputError(split, "class \"", smallest.name, "\" of data set \"",
                    dataset, "\" has ", smallest.count, " images, and ", who,
                    " needs ", needed, " (", shape.shots(), " support + ",
                    shape.queries(), " query); ", few, " of ", classes.size(),
                    " classes have too few. Add images, or lower the shots "
                    "or queries (",
                    remedy, ").");
}

absl::Status CheckPixels(const RunConfig& config, const Pack& pack) {
  const BackboneConfig& backbone = config.backbone();
  const int size =
      config.input().size() > 0 ? config.input().size() : pack.info().size;
  const bool vit = backbone.kind() == BackboneConfig::VIT;
  if (vit && size % backbone.vit().patch() != 0) {
    return InputError("backbone.vit.patch is ", backbone.vit().patch(),
                      ", which does not divide the input's ", size,
                      " pixels. Change it or input.size.");
  }
  const int least = backbone.kind() == BackboneConfig::CONV4
                        ? 1 << backbone.conv4().pooled_blocks()
                    : vit ? 1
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

absl::Status CheckSplit(const RunConfig& config, const Pack& pack, Split split,
                        const EpisodeConfig& shape, const std::string& who,
                        const std::string& remedy = kEpisodeFields) {
  return CheckSupply(config.dataset(), absl::StrCat(SplitName(split), " "),
                     pack.Classes(split), shape, who, remedy);
}

absl::Status CheckPretraining(const RunConfig& config, const Pack& pack) {
  if (HasWeightsFile(config)) return absl::OkStatus();
  if (pack.Classes(Split::kTrain).size() < 2) {
    return InputError(
        "data set \"", config.dataset(),
        "\" has under 2 train classes to pre-train on. Import more classes.");
  }
  if (config.pretrain().validation().times() == 0) return absl::OkStatus();
  return CheckSplit(config, pack, Split::kVal,
                    PretrainValidationShape(config.pretrain(), pack),
                    "pre-training's validation",
                    "or skip it: pretrain { validation { times: 0 } }");
}

absl::Status CheckSteps(const RunConfig& config, const Pack& pack) {
  const StepDemand demand = TrainingDemand(config);
  if (demand.crop_size > 0 && demand.crop_size != config.input().size()) {
    RunConfig cropped = config;
    cropped.mutable_input()->set_size(demand.crop_size);
    if (config.backbone().kind() == BackboneConfig::VIT ||
        config.backbone().pooling() == BackboneConfig::FLATTEN ||
        !CheckPixels(cropped, pack).ok()) {
      return InputError(
          "this backbone cannot take the objective's crops of ",
          demand.crop_size,
          " pixels. Set its crop_size to 0, for the input's size.");
    }
  }
  return CheckSplit(config, pack, Split::kTrain, demand.episode, demand.name,
                    "train { ways: N shots: K queries: Q }");
}

absl::Status CheckTraining(const RunConfig& config, const Pack& pack) {
  const LearnerEntry& learner = EntryOf(config.learner());
  if (learner.base_classes != LearnerEntry::kNothing &&
      pack.Classes(Split::kTrain).empty()) {
    return InputError(
        learner.kind,
        " needs the features of the train classes, and data set \"",
        config.dataset(),
        "\" has none. Import some, or use a learner such as RFS.");
  }
  if (config.train().steps() == 0 || !Trains(config)) return absl::OkStatus();
  FSL_RETURN_IF_ERROR(CheckSteps(config, pack));
  if (config.train().monitor().times() > 0) {
    EpisodeConfig disjoint = config.episode(),
                  same = MlmtSized(config.episode());
    same.set_ways(disjoint.ways());
    disjoint.set_ways(2 * disjoint.ways());
    for (const Split split : {Split::kVal, Split::kTest}) {
      for (const EpisodeConfig& pair : {disjoint, same}) {
        FSL_RETURN_IF_ERROR(CheckSplit(config, pack, split, pair,
                                       "a pair of episodes for train.monitor"));
      }
    }
  }
  if (config.train().validation().times() == 0) return absl::OkStatus();
  return CheckSplit(config, pack, Split::kVal, config.episode(), "validation");
}

std::optional<std::string> SeenClass(const RunConfig& config, const Pack& pack,
                                     const std::set<std::string>& trained) {
  for (const PackClass& c : EvalClasses(config.eval(), pack)) {
    if (!IsTiming(config) && trained.contains(c.name)) return c.name;
  }
  return std::nullopt;
}

}  // namespace

absl::Status CheckData(const RunConfig& config, Stage stage, const Pack& pack) {
  FSL_RETURN_IF_ERROR(CheckPixels(config, pack));
  if (stage == Stage::kPretrain) return CheckPretraining(config, pack);
  if (stage == Stage::kTrain) return CheckTraining(config, pack);
  if (IsTiming(config)) return CheckSteps(config, pack);
  const EvalConfig::Split split = config.eval().split();
  return CheckSupply(TestDataset(config),
                     split == EvalConfig::ALL   ? ""
                     : split == EvalConfig::VAL ? "val "
                                                : "test ",
                     EvalClasses(config.eval(), pack), config.episode(),
                     "testing", kEpisodeFields);
}

absl::Status CheckUnseen(const RunConfig& config, const Pack& pack,
                         const std::set<std::string>& trained) {
  const std::optional<std::string> seen = SeenClass(config, pack, trained);
  if (!seen || config.eval().allow_training_classes()) return absl::OkStatus();
  return InputError(
      "the model is trained on class \"", *seen, "\", which data set \"",
      TestDataset(config),
      "\" would test. Use other data or, if only the names are the same, "
      "set eval { allow_training_classes: true }.");
}

bool MayHaveSeenTestClasses(const RunConfig& config, const Pack& pack,
                            const std::set<std::string>& trained,
                            bool unknown) {
  return (unknown && !IsTiming(config)) || SeenClass(config, pack, trained);
}

}  // namespace fsl
