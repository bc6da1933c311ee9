#include "fsl/run/inputs.h"

#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/config/text.h"
#include "fsl/packs/catalog.h"
#include "fsl/packs/rotated.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/run/execute.h"
#include "fsl/weights/shipped.h"

namespace fsl {
namespace {

// Many cells share a file.
void InformOnce(const std::string& message, bool is_warning) {
  thread_local std::set<std::string> said;
  if (said.insert(message).second) Inform(message, is_warning);
}

// Many cells share a large file, so what `work` makes of it is kept.
template <typename Work>
auto OncePerFile(const std::string& weights, const std::string& more,
                 const Work& work) {
  thread_local std::map<std::string, decltype(work())> done;
  std::error_code of_hub;
  const auto changed = std::filesystem::last_write_time(weights, of_hub);
  const std::string key =
      absl::StrCat(changed.time_since_epoch().count(), " ", weights, " ", more);
  if (const auto found = done.find(key);
      found != done.end() && found->second.ok())
    return found->second;
  return done[key] = work();
}

absl::StatusOr<PretrainedFacts> FactsOf(const RunConfig& config) {
  const std::string& weights = config.pretrain().weights();
  return OncePerFile(weights, "", [&] { return ExamineWeightsFile(weights); });
}

// Settings that no shape betrays. Those that the weights cannot do without are
// an error if the file states them, and the rest a warning.
absl::Status CheckSuits(const RunConfig& config, const PretrainedFacts& given) {
  auto ours = SetFields(Effective(config)),
       theirs = SetFields(Effective(given.config));
  if (PretrainingPooling(config) == given.config.backbone().pooling())
    theirs.erase("backbone.pooling");
  std::string differences;
  bool fatal = false;
  for (const auto& [field, needed] : {std::pair("input.normalization", true),
                                      {"input.mean[0]", true},
                                      {"input.mean[1]", true},
                                      {"input.mean[2]", true},
                                      {"input.deviation[0]", true},
                                      {"input.deviation[1]", true},
                                      {"input.deviation[2]", true},
                                      {"input.bgr", true},
                                      {"backbone.vit.heads", true},
                                      {"backbone.vit.epsilon", false},
                                      {"input.size", false},
                                      {"backbone.pooling", false}}) {
    if (ours[field] == theirs[field] || theirs[field].empty()) continue;
    absl::StrAppend(&differences, " ", field, " ", theirs[field],
                    ours[field].empty() ? "" : ", not ", ours[field], ";");
    fatal |= needed && given.stated &&
             std::string_view(field).starts_with(*given.stated);
  }
  if (differences.empty() || !given.config.has_input()) return absl::OkStatus();
  const std::string message =
      absl::StrCat(config.pretrain().weights(), given.stated ? "" : " probably",
                   " expects", differences, " --set changes that.");
  if (fatal) return InputError(message);
  InformOnce(message, /*is_warning=*/true);
  return absl::OkStatus();
}

absl::StatusOr<Inputs> Checked(const RunConfig& written, const Pack& train,
                               const Pack& test) {
  FSL_ASSIGN_OR_RETURN(RunConfig config, WithStatedNetwork(written));
  if (config.input().size() == 0)
    config.mutable_input()->set_size(train.info().size);
  FSL_ASSIGN_OR_RETURN(config, WithShippedWeights(config, train));
  Inputs inputs{config, train, test};
  for (const Stage stage : Stages(config)) {
    FSL_RETURN_IF_ERROR(CheckData(config, stage, inputs.pack(stage)));
  }
  PretrainedFacts given;
  if (HasWeightsFile(config)) {
    FSL_ASSIGN_OR_RETURN(given, FactsOf(config));
    FSL_RETURN_IF_ERROR(OncePerFile(
        config.pretrain().weights(),
        absl::StrCat(ToText(config.backbone()), config.input().size(),
                     config.pretrain().weights_digest()),
        [&] { return CheckWeightsFit(config); }));
    if (!given.notes.empty())
      InformOnce(
          config.pretrain().weights() + ": " + absl::StrJoin(given.notes, " "),
          false);
    FSL_RETURN_IF_ERROR(CheckSuits(config, given));
    inputs.config.mutable_pretrain()->set_weights_digest(given.digest);
  }
  std::set<std::string> trained = given.classes;
  if (UsesTrainingClasses(config) ||
      (config.pretrain().epochs() > 0 && !HasWeightsFile(config))) {
    for (const PackClass& c : train.Classes(Split::kTrain))
      trained.insert(c.name);
  }
  FSL_RETURN_IF_ERROR(CheckUnseen(config, test, trained));
  inputs.may_have_seen_test_classes =
      MayHaveSeenTestClasses(config, test, trained, given.unknown_classes);
  return inputs;
}

}  // namespace

absl::StatusOr<RunConfig> WithStatedNetwork(const RunConfig& config) {
  if (!HasWeightsFile(config) || config.backbone().has_kind()) return config;
  FSL_ASSIGN_OR_RETURN(const PretrainedFacts given, FactsOf(config));
  // A config without a kind describes a Conv4 already.
  if (given.config.backbone().kind() == BackboneConfig::CONV4) return config;
  RunConfig merged;
  *merged.mutable_backbone() = given.config.backbone();
  merged.mutable_backbone()->clear_frozen();
  *merged.mutable_input() = given.config.input();
  Override(config, merged);
  FSL_RETURN_IF_ERROR(Within(config.pretrain().weights(), CheckConfig(merged)));
  return merged;
}

absl::StatusOr<RunConfig> WithShippedWeights(RunConfig config,
                                             const Pack& train) {
  constexpr int64_t kImagesOfAClass = 600;
  // With another split, the classes that chose the weights could be tested.
  if (HasWeightsFile(config) || train.info().benchmark != "mini_imagenet" ||
      !train.info().departures.empty() ||
      train.info().size < config.input().size())
    return config;
  RunConfig shipped = config;
  shipped.mutable_pretrain()->set_weights(kShippedConv4);
  FSL_ASSIGN_OR_RETURN(const PretrainedFacts given, FactsOf(shipped));
  std::set<std::string> whole;
  for (const PackClass& c : train.Classes(Split::kTrain))
    whole.insert(c.count == kImagesOfAClass ? c.name : "");
  const auto recipe = [&](const RunConfig& of) {
    RunConfig own = StageConfig(of, Stage::kPretrain, train);
    ClearWhatChangesNoResult(own);
    own.mutable_backbone()->clear_precision();
    return Canonical(own);
  };
  if (whole != given.classes || recipe(config) != recipe(given.config))
    return config;
  InformOnce(
      absl::StrCat("This pre-training comes with fsl, as ", kShippedConv4, "."),
      false);
  return shipped;
}

absl::StatusOr<Pack> OpenAs(const InputConfig& input,
                            const std::filesystem::path& data_dir,
                            const std::string& name) {
  FSL_ASSIGN_OR_RETURN(Pack pack, OpenDataset(data_dir, name));
  if (!input.rotated_classes()) return pack;
  // A table's cells share one copy.
  thread_local std::map<std::string, absl::StatusOr<Pack>> made;
  const auto [rotated, is_new] =
      made.try_emplace(name + pack.info().fingerprint);
  if (is_new) rotated->second = WithRotatedClasses(pack);
  FSL_RETURN_IF_ERROR(Within(name, rotated->second.status()));
  return rotated->second;
}

absl::StatusOr<Inputs> OpenInputs(const RunConfig& config,
                                  const std::filesystem::path& data_dir) {
  FSL_ASSIGN_OR_RETURN(const Pack train,
                       OpenAs(config.input(), data_dir, config.dataset()));
  FSL_ASSIGN_OR_RETURN(const Pack test,
                       OpenAs(config.input(), data_dir, TestDataset(config)));
  return Checked(config, train, test);
}

absl::StatusOr<Inputs> PeekInputs(const RunConfig& config,
                                  const std::filesystem::path& data_dir) {
  if (config.input().rotated_classes()) return OpenInputs(config, data_dir);
  FSL_ASSIGN_OR_RETURN(const Pack train,
                       PeekDataset(data_dir, config.dataset()));
  FSL_ASSIGN_OR_RETURN(const Pack test,
                       PeekDataset(data_dir, TestDataset(config)));
  return Checked(config, train, test);
}

std::string DatasetOf(const RunRecord& run,
                      const std::filesystem::path& data_dir) {
  std::vector<std::string> names = DatasetNames(data_dir);
  names.insert(names.begin(), run.dataset);
  for (const std::string& name : names) {
    const absl::StatusOr<Pack> pack = PeekDataset(data_dir, name);
    if (pack.ok() && pack->info().fingerprint == run.data_fingerprint)
      return name;
  }
  return run.dataset;
}

}  // namespace fsl
