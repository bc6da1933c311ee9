#include "fsl/runner/stages.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "fsl/base/hash.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/data/sampling.h"

namespace fsl {
namespace {

constexpr int kIdDigits = 16;

std::string Summary(const RunConfig& config, Stage stage, bool scratch) {
  const std::string backbone(
      BackboneConfig::Kind_Name(config.backbone().kind()));
  if (stage == Stage::kPretrain) {
    return absl::StrCat(backbone, ", ", config.pretrain().epochs(), " epochs");
  }
  std::string method(LearnerConfig::Kind_Name(config.learner().kind()));
  if (config.objective().kind() != ObjectiveConfig::EPISODIC) {
    absl::StrAppend(&method, " + ",
                    ObjectiveConfig::Kind_Name(config.objective().kind()));
  }
  return absl::StrCat(method, ", ", backbone, scratch ? " from scratch" : "",
                      ", ", config.episode().ways(), "-way ",
                      config.episode().shots(), "-shot");
}

// Whether the stage takes random resized crops.
bool Crops(const RunConfig& config) {
  return std::ranges::any_of(SetFields(config), [](const auto& field) {
    return field.first.ends_with(".min_crop_area") && field.second != "1";
  });
}

std::vector<std::string> Departures(const RunConfig& config,
                                    const PackInfo& pack) {
  std::vector<std::string> departures;
  const InputConfig& input = config.input();
  if (std::max(input.size(), input.resize_to()) > pack.size) {
    departures.push_back(absl::StrCat("The stored images are enlarged from ",
                                      pack.size, " pixels."));
  }
  if (!input.expects_originals()) return departures;
  if (pack.largest_source <= pack.size) {
    departures.push_back(
        absl::StrCat("The recipe resizes full-size photographs, but the "
                     "imported files had at most ",
                     pack.largest_source, " pixels a side."));
  }
  if (Crops(config)) {
    departures.push_back(
        absl::StrCat("Random crops are cut from the stored ", pack.size,
                     "-pixel squares, not from full-size photographs."));
  }
  return departures;
}

}  // namespace

std::vector<Stage> Stages(const RunConfig& config) {
  if (config.pretrain().epochs() == 0) return {Stage::kTrain, Stage::kEval};
  return {Stage::kPretrain, Stage::kTrain, Stage::kEval};
}

RunConfig StageConfig(const RunConfig& config, Stage stage, const Pack& pack) {
  RunConfig own = config;
  if (own.input().size() == 0) own.mutable_input()->set_size(pack.info().size);
  if (stage == Stage::kPretrain) {
    own.mutable_backbone()->clear_frozen_batch_norm();
    own.mutable_backbone()->mutable_resnet12()->clear_plain_relu_after_sum();
  }
  Complete(own);
  if (stage == Stage::kPretrain) {
    own.clear_episode();
    own.clear_learner();
  } else {
    own.clear_pretrain();
  }
  if (stage != Stage::kTrain) {
    own.clear_objective();
    own.clear_train();
  }
  if (stage != Stage::kEval) own.clear_eval();
  return own;
}

RunRecord DescribeRun(const RunConfig& config, Stage stage, const Pack& pack,
                      const RunRecord* parent) {
  RunConfig own = StageConfig(config, stage, pack);
  RunRecord run;
  run.stage = stage;
  run.summary = Summary(config, stage,
                        parent == nullptr || (parent->stage == Stage::kTrain &&
                                              parent->parent_id.empty()));
  run.config = ToText(own);
  run.seed = stage == Stage::kPretrain ? own.pretrain().seed()
             : stage == Stage::kTrain  ? own.train().seed()
                                       : own.eval().seed();
  run.dataset = own.dataset();
  run.data_fingerprint = pack.info().fingerprint;
  run.numerics_version = kNumericsVersion;
  run.departures = Departures(own, pack.info());

  own.clear_dataset();  // The fingerprint stands for the data, under any name.
  Hasher id;
  id.Add(Name(stage)).Add(Canonical(own)).Add(run.data_fingerprint);
  id.Add(absl::StrCat(kNumericsVersion));
  if (parent != nullptr) {
    run.parent_id = parent->id;
    id.Add(parent->id).Add(parent->weights_hash);
  }
  run.id = id.Hex().substr(0, kIdDigits);
  return run;
}

EpisodeConfig TrainingShape(const RunConfig& config) {
  EpisodeConfig shape = config.episode();
  const TrainConfig& train = config.train();
  if (train.ways() > 0) shape.set_ways(train.ways());
  if (train.shots() > 0) shape.set_shots(train.shots());
  if (train.queries() > 0) shape.set_queries(train.queries());
  return shape;
}

EpisodeConfig TrainingDemand(const RunConfig& config) {
  const ObjectiveConfig& objective = config.objective();
  const bool sized = objective.kind() == ObjectiveConfig::MLMT ||
                     (objective.kind() == ObjectiveConfig::EPISODIC &&
                      objective.episodic().mlmt_sized());
  return sized ? MlmtSized(TrainingShape(config)) : TrainingShape(config);
}

EpisodeConfig PretrainValidationShape(const Pack& pack) {
  const std::vector<PackClass> classes = pack.Classes(Split::kVal);
  EpisodeConfig shape;
  shape.set_ways(std::max<int>(classes.size(), 2));
  for (const PackClass& c : classes) {
    shape.set_queries(std::clamp<int64_t>(c.count - 1, 1, shape.queries()));
  }
  return shape;
}

int64_t PretrainSteps(const PretrainConfig& config, const Pack& pack) {
  return std::ceil(config.epochs() * CountImages(pack, Split::kTrain) /
                   config.batch_size());
}

Split EvalSplit(const EvalConfig& config) {
  return config.split() == EvalConfig::VAL ? Split::kVal : Split::kTest;
}

int64_t CountImages(const Pack& pack, Split split) {
  int64_t images = 0;
  for (const PackClass& c : pack.Classes(split)) images += c.count;
  return images;
}

}  // namespace fsl
