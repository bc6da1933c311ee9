#include "fsl/workflows/single.h"

#include "absl/strings/str_join.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/plan/checks.h"
#include "fsl/plan/stages.h"
#include "fsl/tracking/identity.h"

namespace fsl {
namespace {

absl::StatusOr<Outcome> WithMetrics(Tracker& tracker, const Chain& chain,
                                    const std::string& title = "") {
  FSL_RETURN_IF_ERROR(tracker.AddSingleRun(chain.runs.back(), title));
  FSL_ASSIGN_OR_RETURN(const auto metrics,
                       tracker.Summaries(chain.runs.back().id));
  return Outcome{chain, metrics};
}

absl::Status CheckTestOnly(const RunConfig& overrides) {
  for (const auto& [path, value] : SetFields(overrides)) {
    for (const char* section :
         {"pretrain.", "train.", "objective.", "backbone."}) {
      if (!path.starts_with(section) || path == "backbone.precision" ||
          path == "backbone.recompute")
        continue;
      return InputError(
          "--set: ", path,
          " is fixed once the model is trained. Use `fsl train` to change it.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RunConfig> ReadConfigFile(const std::filesystem::path& file,
                                         const RunConfig& overrides) {
  RunConfig config;
  FSL_RETURN_IF_ERROR(ParseTextFile(file, config));
  FSL_RETURN_IF_ERROR(
      Within(file.string(), CheckApplies(config, {&config, 1})));
  Override(overrides, config);
  return config;
}

absl::StatusOr<OpenCell> OpenConfigFile(const std::filesystem::path& file,
                                        const RunConfig& overrides,
                                        const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(const RunConfig config, ReadConfigFile(file, overrides));
  FSL_RETURN_IF_ERROR(Within("--set", CheckApplies(overrides, {&config, 1})));
  FSL_RETURN_IF_ERROR(Within(file.string(), CheckConfig(config)));
  const absl::StatusOr<Inputs> inputs = OpenInputs(config, workspace.data_dir);
  FSL_RETURN_IF_ERROR(Within(file.string(), inputs.status()));
  return OpenCell{{.experiment = file,
                   .row = file.stem(),
                   .column = config.dataset(),
                   .config = config},
                  inputs};
}

absl::StatusOr<Outcome> TrainConfigFile(const std::filesystem::path& file,
                                        const RunConfig& overrides,
                                        const Workspace& workspace) {
  FSL_ASSIGN_OR_RETURN(const OpenCell cell,
                       OpenConfigFile(file, overrides, workspace));
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  Runner runner(workspace, tracker);
  FSL_RETURN_IF_ERROR(runner.Expect(*cell.inputs));
  FSL_ASSIGN_OR_RETURN(const Chain chain,
                       runner.RunAll(*cell.inputs, cell.row));
  RunConfig changes = overrides;
  changes.clear_dataset();
  changes.clear_eval();
  changes.mutable_train()->clear_seed();
  return WithMetrics(
      tracker, chain,
      absl::StrCat(
          cell.row, SetFields(changes).empty() ? "" : " ",
          absl::StrJoin(SetFields(changes), " ", absl::PairFormatter("="))));
}

absl::StatusOr<Outcome> EvaluateRun(const std::string& id_or_prefix,
                                    const RunConfig& overrides,
                                    const Workspace& workspace) {
  FSL_RETURN_IF_ERROR(CheckTestOnly(overrides));
  FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(workspace.database).status());
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  FSL_ASSIGN_OR_RETURN(const RunRecord given, tracker.ResolveRun(id_or_prefix));
  FSL_ASSIGN_OR_RETURN(const RunRecord trained,
                       ResolveWeights(tracker, given.id));
  RunConfig config = StoredConfig(given);
  config.clear_pretrain();
  if (given.stage != Stage::kEval) {
    config.clear_objective();
    config.clear_train();
  }
  const bool was_timing = IsTiming(config);
  // It may only have followed from the learner.
  if (overrides.learner().has_kind() &&
      overrides.learner().kind() != config.learner().kind())
    config.mutable_backbone()->clear_frozen();
  Override(overrides, config);
  if (IsTiming(config) && !was_timing) {
    return InputError(
        "--set: timing takes training steps. Give eval { kind: TIMING } to "
        "`fsl train`.");
  }
  FSL_RETURN_IF_ERROR(Within("--set", CheckApplies(overrides, {&config, 1})));
  FSL_RETURN_IF_ERROR(Within("--set", CheckConfig(config)));
  FSL_RETURN_IF_ERROR(
      Within("--set",
             CheckReplaces(StoredConfig(trained).learner(), config.learner())));
  FSL_ASSIGN_OR_RETURN(
      const Pack pack,
      OpenAs(config.input(), workspace.data_dir, TestDataset(config)));
  if (!overrides.has_dataset() && !overrides.eval().has_dataset() &&
      pack.info().fingerprint != given.data_fingerprint) {
    return InputError(
        "data set \"", given.dataset, "\" has changed since run ", given.id,
        ". To test on it as it is now, pass --dataset=", given.dataset, ".");
  }
  FSL_RETURN_IF_ERROR(CheckData(config, Stage::kEval, pack));

  const RunRecord run = DescribeRun(config, Stage::kEval, pack, &trained);
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker.FindRun(run.id));
  if (!earlier || earlier->status != RunStatus::kDone) {
    const std::filesystem::path weights =
        workspace.store().Finished(trained.id, trained.weights_hash);
    if (!std::filesystem::exists(weights)) {
      return InputError(weights.string(),
                        " is gone. Restore it, or give the command that "
                        "trained it this --set, "
                        "which trains it again.");
    }
    FSL_RETURN_IF_ERROR(
        Runner(workspace, tracker)
            .RunOne(config, Stage::kEval, pack, &trained, trained.id));
  }
  FSL_ASSIGN_OR_RETURN(const RunRecord tested, tracker.ResolveRun(run.id));
  return WithMetrics(tracker, {{tested}});
}

}  // namespace fsl
