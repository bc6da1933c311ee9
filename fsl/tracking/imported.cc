#include "fsl/tracking/imported.h"

#include <algorithm>
#include <format>

#include "absl/strings/str_join.h"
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

struct Namesake {
  RunRecord run;
  std::vector<CellRecord> cells;
};

// The runs of this name on the same test, or in one of `cells`.
absl::StatusOr<std::vector<Namesake>> Namesakes(
    const RunRecord& run, std::span<const CellRecord> cells,
    const Tracker& tracker) {
  const auto place = [](const CellRecord& c) {
    return std::tie(c.experiment, c.scale, c.variant, c.column_label);
  };
  FSL_ASSIGN_OR_RETURN(const auto others, tracker.RunsLike(run));
  std::vector<Namesake> found;
  for (const RunRecord& other : others) {
    if (other.summary != run.summary ||
        EpisodeFields(other) != EpisodeFields(run))
      continue;
    FSL_ASSIGN_OR_RETURN(auto its, tracker.CellsUsing(other.id));
    if (StoredConfig(other).eval().episodes() !=
        StoredConfig(run).eval().episodes())
      std::erase_if(its, [&](const CellRecord& cell) {
        return std::ranges::count(cells, place(cell), place) == 0;
      });
    if (!its.empty()) found.push_back({other, its});
  }
  return found;
}

}  // namespace

absl::Status CheckNameIsFree(const ImportedScores& scores,
                             std::span<const CellRecord> cells,
                             const Tracker& tracker, std::string_view remedy) {
  const RunRecord run = DescribeImported(scores);
  FSL_ASSIGN_OR_RETURN(const auto others, Namesakes(run, cells, tracker));
  for (const auto& [other, its] : others) {
    if (its[0].stale) continue;
    std::string what;
    if (other.seed == run.seed && other.id != run.id) what = "other scores";
    if (other.may_have_seen_test_classes != scores.may_have_seen_test_classes)
      what = "another mark";
    if (Recipe({other}) != Recipe({run}))
      what = absl::StrCat("other settings or episodes (",
                          absl::StrJoin(StoredConfig(other).settings(), "; "),
                          ")");
    if (!what.empty())
      return InputError(other.summary, " has ", what, " for seed ", other.seed,
                        " already, as run ", other.id, ". ", remedy);
  }
  return absl::OkStatus();
}

absl::StatusOr<RunRecord> SaveImported(const ImportedScores& scores,
                                       std::span<const CellRecord> cells,
                                       Tracker& tracker) {
  RunRecord run = DescribeImported(scores);
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker.FindRun(run.id));
  // The id covers neither the curves nor the mark.
  if (!earlier || earlier->status != RunStatus::kDone ||
      !scores.curves.empty() ||
      earlier->may_have_seen_test_classes !=
          scores.may_have_seen_test_classes) {
    FSL_RETURN_IF_ERROR(tracker.BeginRun(run, 0));
    FSL_RETURN_IF_ERROR(tracker.LogSteps(run.id, scores.curves));
    FSL_RETURN_IF_ERROR(tracker.EndRun(
        run.id,
        {.episodes = {{"accuracy", "percent", scores.accuracies}},
         .arrays = scores.arrays,
         .may_have_seen_test_classes = scores.may_have_seen_test_classes}));
  }
  std::vector<CellRecord> places(cells.begin(), cells.end());
  FSL_ASSIGN_OR_RETURN(const auto others, Namesakes(run, cells, tracker));
  for (const auto& [other, its] : others) {
    if (other.seed != run.seed || other.id == run.id) continue;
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
