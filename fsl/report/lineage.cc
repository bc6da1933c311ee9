#include "fsl/report/lineage.h"

#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"

namespace fsl {

absl::StatusOr<Lineage> ReadLineage(const Tracker& tracker,
                                    const RunRecord& run) {
  Lineage lineage = {run};
  while (true) {
    FSL_ASSIGN_OR_RETURN(std::optional<RunRecord> parent,
                         tracker.FindRun(lineage.front().parent_id));
    if (!parent || parent->stage >= lineage.front().stage) return lineage;
    lineage.insert(lineage.begin(), *std::move(parent));
  }
}

absl::StatusOr<Lineage> ResolveLineage(const Tracker& tracker,
                                       const std::string& id_or_prefix) {
  FSL_ASSIGN_OR_RETURN(const RunRecord run, tracker.ResolveRun(id_or_prefix));
  return ReadLineage(tracker, run);
}

absl::StatusOr<Lineage> ResolveEvaluation(const Tracker& tracker,
                                          const std::string& id) {
  FSL_ASSIGN_OR_RETURN(RunRecord run, tracker.ResolveRun(id));
  if (run.stage != Stage::kEval) {
    FSL_ASSIGN_OR_RETURN(const auto tests, tracker.Children(run.id));
    if (tests.size() != 1 || tests[0].stage != Stage::kEval) {
      return InputError("run ", run.id,
                        " is no evaluation, and has not exactly one. Name one "
                        "from `fsl runs`, or make one with `fsl eval ",
                        run.id, "`.");
    }
    run = tests[0];
  }
  if (run.status == RunStatus::kDone) return ReadLineage(tracker, run);
  return InputError("run ", run.id, " has no results. `fsl show ", run.id,
                    "` says why.");
}

const RunRecord* FindStage(const Lineage& lineage, Stage stage) {
  const auto found = std::ranges::find(lineage, stage, &RunRecord::stage);
  return found == lineage.end() ? nullptr : &*found;
}

int64_t TrainingSeed(const Lineage& lineage) {
  const RunRecord* training = FindStage(lineage, Stage::kTrain);
  return (training != nullptr ? *training : lineage.front()).seed;
}

RunConfig StoredConfig(const RunRecord& run) {
  RunConfig config;
  ParseStored(run.config, config);
  return config;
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

const EpisodeMetric* Result::Find(const std::string& metric) const {
  const auto found = std::ranges::find(metrics, metric, &EpisodeMetric::name);
  return found == metrics.end() ? nullptr : &*found;
}

}  // namespace fsl
