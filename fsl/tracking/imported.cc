#include "fsl/tracking/imported.h"

#include <format>

#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/tracking/identity.h"

namespace fsl {
namespace {

RunRecord DescribeImported(const ImportedScores& scores) {
  const RunRecord& model = scores.model;
  const RunConfig known = StoredConfig(model);
  RunConfig config;
  config.set_dataset(model.dataset);
  *config.mutable_episode() = known.episode();
  if (known.input().rotated_classes())
    config.mutable_input()->set_rotated_classes(true);
  config.mutable_eval()->set_seed(known.eval().seed());
  config.mutable_eval()->set_episodes(known.eval().episodes());
  config.mutable_eval()->set_split(known.eval().split());
  config.mutable_settings()->Assign(scores.settings.begin(),
                                    scores.settings.end());
  RunRecord run{.stage = Stage::kEval,
                .summary = scores.method + kImportedSuffix,
                .config = ToText(config),
                .seed = scores.seed,
                .dataset = model.dataset,
                .data_fingerprint = model.data_fingerprint,
                .numerics_version = model.numerics_version,
                .provenance = {.device = kImportedDevice}};
  if (!scores.met_views && !Canonical(known.eval().augment()).empty()) {
    run.departures = {run.summary +
                      " did not meet fsl's augmented views of the supports."};
  }
  Hasher id;
  id.Add(Recipe({run})).Add(absl::StrCat(run.seed));
  for (const double value : scores.accuracies) id.Add(std::format("{}", value));
  if (scores.met_views) id.Add("views");
  run.id = id.Hex().substr(0, 16);
  return run;
}

absl::StatusOr<std::vector<RunRecord>> InTheWay(const RunRecord& run,
                                                const Tracker& tracker) {
  FSL_ASSIGN_OR_RETURN(auto others, tracker.RunsLike(run));
  std::erase_if(others, [&](const RunRecord& other) {
    return other.id == run.id || other.summary != run.summary ||
           EpisodeFields(other) != EpisodeFields(run) ||
           StoredConfig(other).eval().episodes() !=
               StoredConfig(run).eval().episodes() ||
           (other.seed != run.seed && Recipe({other}) == Recipe({run}));
  });
  return others;
}

}  // namespace

absl::Status CheckNameIsFree(const ImportedScores& scores,
                             const Tracker& tracker, std::string_view remedy) {
  FSL_ASSIGN_OR_RETURN(const auto others,
                       InTheWay(DescribeImported(scores), tracker));
  if (others.empty()) return absl::OkStatus();
  const RunRecord& other = others[0];
  return InputError(other.summary, " has other ",
                    other.seed == scores.seed ? "scores" : "settings",
                    " for seed ", other.seed, " already, as run ", other.id,
                    ". ", remedy);
}

absl::StatusOr<RunRecord> SaveImported(const ImportedScores& scores,
                                       std::span<const CellRecord> cells,
                                       Tracker& tracker) {
  const RunRecord run = DescribeImported(scores);
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker.FindRun(run.id));
  // The id does not cover the curves, the logits or the mark, which come
  // together.
  if (!earlier || earlier->status != RunStatus::kDone ||
      !scores.arrays.empty()) {
    FSL_RETURN_IF_ERROR(tracker.BeginRun(run, 0));
    FSL_RETURN_IF_ERROR(tracker.LogSteps(run.id, scores.curves));
    FSL_RETURN_IF_ERROR(tracker.EndRun(
        run.id,
        {.episodes = {{"accuracy", "percent", scores.accuracies}},
         .arrays = scores.arrays,
         .may_have_seen_test_classes = scores.may_have_seen_test_classes}));
  }
  std::vector<CellRecord> places(cells.begin(), cells.end());
  FSL_ASSIGN_OR_RETURN(const auto replaced, InTheWay(run, tracker));
  for (const RunRecord& other : replaced) {
    FSL_ASSIGN_OR_RETURN(const auto its, tracker.CellsUsing(other.id));
    places.insert(places.end(), its.begin(), its.end());
    FSL_RETURN_IF_ERROR(tracker.DeleteRuns({&other.id, 1}));
  }
  for (CellRecord cell : places) {
    cell.row_label = run.summary;
    cell.seed = run.seed;
    cell.pretrain_id = cell.train_id = cell.backbone = "";
    cell.recipe = RecipeHash({run});
    cell.eval_id = run.id;
    FSL_RETURN_IF_ERROR(tracker.SaveCell(cell));
  }
  FSL_RETURN_IF_ERROR(tracker.AddSingleRun(run));
  return run;
}

}  // namespace fsl
