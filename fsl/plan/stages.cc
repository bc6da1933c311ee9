#include "fsl/plan/stages.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/config/text.h"
#include "fsl/tracking/identity.h"

namespace fsl {
namespace {

std::string Summary(const RunConfig& config, Stage stage, bool scratch) {
  const std::string backbone(
      BackboneConfig::Kind_Name(config.backbone().kind()));
  if (stage == Stage::kPretrain) {
    if (HasWeightsFile(config))
      return absl::StrCat(backbone, ", the weights given in ",
                          config.pretrain().weights());
    return absl::StrCat(
        backbone, ", ", config.pretrain().epochs(),
        " epochs of supervised pre-training",
        config.pretrain().objective() == PretrainConfig().objective()
            ? ""
            : " by " + config.pretrain().objective());
  }
  std::string method = config.learner().kind();
  if (config.objective().kind() != ObjectiveConfig().kind())
    absl::StrAppend(&method, " + ", config.objective().kind());
  return absl::StrCat(
      method, ", ", backbone, scratch ? " from scratch" : "", ", ",
      config.episode().ways(), "-way ", config.episode().shots(), "-shot",
      IsTransductive(WithDefaults(config).learner()) ? ", transductive" : "");
}

// Whether the stage takes random resized crops.
bool Crops(const RunConfig& config) {
  return std::ranges::any_of(SetFields(config), [](const auto& field) {
    return field.first.ends_with(".min_crop_area") && field.second != "1";
  });
}

std::vector<std::string> Departures(const RunConfig& config,
                                    const PackInfo& pack) {
  if (HasWeightsFile(config)) return {};
  std::vector<std::string> departures = pack.departures;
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
  if (config.pretrain().epochs() == 0 && !HasWeightsFile(config))
    return {Stage::kTrain, Stage::kEval};
  return {Stage::kPretrain, Stage::kTrain, Stage::kEval};
}

RunConfig WithDefaults(RunConfig config) {
  if (const auto resolve = EntryOf(config.objective()).resolve)
    resolve(*config.mutable_objective());
  Complete(config);
  LearnerConfig& learner = *config.mutable_learner();
  if (!EntryOf(learner).has_temperature) learner.clear_temperature();
  if (!EntryOf(learner).has_inner_loop) learner.clear_inner_loop();
  learner.set_transductive(EntryOf(learner).transductive);
  learner.set_transductive(IsTransductive(learner));
  return config;
}

RunConfig Effective(RunConfig config) {
  config = WithDefaults(std::move(config));
  if (!Trains(config)) {
    const uint32_t seed = config.train().seed();
    config.clear_train();
    config.mutable_train()->set_seed(seed);
    config.mutable_train()->set_steps(0);
  }
  if (EntryOf(config.learner()).base_classes != LearnerEntry::kNothing ||
      !Trains(config))
    config.mutable_backbone()->set_frozen(true);
  const PretrainConfig pretrain = config.pretrain();
  if (HasWeightsFile(config)) {
    config.clear_pretrain();
    config.mutable_pretrain()->set_weights(pretrain.weights());
    config.mutable_pretrain()->set_weights_digest(pretrain.weights_digest());
  } else if (pretrain.epochs() == 0) {
    config.clear_pretrain();
    config.mutable_pretrain()->set_epochs(0);
  }
  config.mutable_input()->clear_photo();
  if (config.input().normalization() != InputConfig::CUSTOM) {
    config.mutable_input()->clear_mean();
    config.mutable_input()->clear_deviation();
  }
  if (!config.learner().has_inner_loop())
    config.mutable_eval()->clear_inner_steps();
  return config;
}

BackboneConfig::Pooling PretrainingPooling(const RunConfig& config) {
  const BackboneConfig::Pooling later = config.backbone().pooling();
  return config.pretrain().max_pooling() && later == BackboneConfig::AVERAGE &&
                 config.backbone().kind() == BackboneConfig::CONV4
             ? BackboneConfig::MAX
             : later;
}

RunConfig StageConfig(const RunConfig& config, Stage stage, const Pack& pack) {
  RunConfig own = config;
  if (own.input().size() == 0) own.mutable_input()->set_size(pack.info().size);
  if (stage == Stage::kPretrain) {
    // A limit that does not bind is no part of the id.
    if (own.pretrain().validation().times() == 0 ||
        std::ssize(pack.Classes(Split::kVal)) <=
            own.pretrain().validation_ways())
      own.mutable_pretrain()->set_validation_ways(0);
    own.mutable_backbone()->set_pooling(PretrainingPooling(own));
    own.mutable_pretrain()->clear_max_pooling();
    own.mutable_backbone()->clear_frozen_batch_norm();
    own.mutable_backbone()->mutable_resnet12()->clear_plain_relu_after_sum();
  }
  own = Effective(own);
  if (stage == Stage::kEval) {
    // So that equal tests have one id, however they were asked for.
    own.set_dataset(TestDataset(own));
    own.mutable_eval()->clear_dataset();
    const int steps = own.eval().inner_steps();
    own.mutable_eval()->clear_inner_steps();
    if (steps >= 0 && steps != TestSteps(own))
      own.mutable_learner()->mutable_inner_loop()->set_test_steps(steps);
  }
  if (stage == Stage::kPretrain) {
    own.clear_episode();
    own.clear_learner();
    own.mutable_backbone()->set_frozen(false);
  } else {
    own.clear_pretrain();
  }
  if (stage == Stage::kPretrain || (stage == Stage::kEval && !IsTiming(own))) {
    own.clear_objective();
    own.clear_train();
  }
  // An evaluation's config has no objective, which would say otherwise.
  if (stage == Stage::kEval && !EntryOf(own.learner()).trains)
    own.mutable_backbone()->set_frozen(true);
  if (stage != Stage::kEval) own.clear_eval();
  return own;
}

RunRecord DescribeRun(const RunConfig& config, Stage stage, const Pack& pack,
                      const RunRecord* parent) {
  const RunConfig own = StageConfig(config, stage, pack);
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
  if (parent != nullptr) {
    run.parent_id = parent->id;
    run.parent_weights = parent->weights_hash;
  }
  run.id = RunId(run);
  return run;
}

}  // namespace fsl
