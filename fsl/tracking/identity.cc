#include "fsl/tracking/identity.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "utf8_validity.h"

namespace fsl {
namespace {

constexpr int kDigits = 16;

}  // namespace

RunConfig StoredConfig(const RunRecord& run) {
  RunConfig config;
  ParseStored(run.config, config);
  return config;
}

bool IsTransductive(const RunRecord& run) {
  return run.provenance.device != kImportedDevice &&
         IsTransductive(StoredConfig(run).learner());
}

std::string RunId(const RunRecord& run) {
  RunConfig config = StoredConfig(run);
  ClearWhatChangesNoResult(config);
  Hasher id;
  id.Add(Name(run.stage)).Add(Canonical(config)).Add(run.data_fingerprint);
  id.Add(absl::StrCat(run.numerics_version));
  if (!run.parent_id.empty()) id.Add(run.parent_id).Add(run.parent_weights);
  return id.Hex().substr(0, kDigits);
}

std::string Recipe(const Lineage& lineage) {
  std::string recipe;
  for (const RunRecord& run : lineage) {
    RunConfig config = StoredConfig(run);
    ClearWhatChangesNoResult(config);
    config.mutable_train()->clear_seed();
    const bool imported = run.provenance.device == kImportedDevice;
    absl::StrAppend(&recipe, Name(run.stage), " ", run.data_fingerprint, " ",
                    run.numerics_version, " ", imported ? run.summary : "",
                    "\n", Canonical(config));
  }
  return recipe;
}

std::string RecipeHash(const Lineage& lineage) {
  return Hasher().Add(Recipe(lineage)).Hex().substr(0, kDigits);
}

const RunRecord* FindStage(const Lineage& lineage, Stage stage) {
  const auto found = std::ranges::find(lineage, stage, &RunRecord::stage);
  return found == lineage.end() ? nullptr : &*found;
}

int64_t TrainingSeed(const Lineage& lineage) {
  const RunRecord* training = FindStage(lineage, Stage::kTrain);
  return (training != nullptr ? *training : lineage.front()).seed;
}

std::map<std::string, std::string> EpisodeFields(const RunRecord& evaluation) {
  const RunConfig config = StoredConfig(evaluation);
  const EvalConfig& test = config.eval();
  return {{"data fingerprint", evaluation.data_fingerprint},
          {"numerics version", absl::StrCat(evaluation.numerics_version)},
          {"episode.ways", absl::StrCat(config.episode().ways())},
          {"episode.shots", absl::StrCat(config.episode().shots())},
          {"episode.queries", absl::StrCat(config.episode().queries())},
          {"input.rotated_classes",
           config.input().rotated_classes() ? "true" : "false"},
          {"eval.kind", absl::StrCat(EvalConfig::Kind_Name(test.kind()))},
          {"eval.seed", absl::StrCat(test.seed())},
          {"eval.split", absl::StrCat(EvalConfig::Split_Name(test.split()))}};
}

absl::Status CheckLabel(std::string_view what, const std::string& label) {
  constexpr size_t kMaxBytes = 100;
  if (!absl::StripAsciiWhitespace(label).empty() && label.size() <= kMaxBytes &&
      std::ranges::none_of(label, absl::ascii_iscntrl) &&
      utf8_range::IsStructurallyValid(label))
    return absl::OkStatus();
  return InputError(what, " must be one line of UTF-8 text, of at most ",
                    kMaxBytes, " bytes.");
}

}  // namespace fsl
