#include "fsl/analysis/rows.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"

namespace fsl {
namespace {

std::string PlaceOf(const CellRecord& cell) {
  return absl::StrCat("\"", cell.row_label, "\" of table ", cell.experiment,
                      ", ", cell.column_label, ", at ", cell.scale, " scale",
                      cell.variant.empty() ? "" : ", variant " + cell.variant);
}

struct FoundRow {
  std::string place;
  bool demo = false;
  std::map<int64_t, Result> seeds;
  int failed = 0;
};

absl::StatusOr<FoundRow> ReadRow(const Tracker& tracker, int episodes,
                                 std::vector<CellRecord> cells) {
  if (std::ranges::count(cells, "", &CellRecord::variant) > 0)
    std::erase_if(cells,
                  [](const CellRecord& cell) { return !cell.variant.empty(); });
  // A row that was tested on just so many wins over its other tests.
  std::set<std::string> as_long;
  for (const CellRecord& cell : cells) {
    FSL_ASSIGN_OR_RETURN(const auto run, tracker.FindRun(cell.eval_id));
    if (run && StoredConfig(*run).eval().episodes() == episodes)
      as_long.insert(cell.recipe);
  }
  if (!as_long.empty())
    std::erase_if(cells, [&](const CellRecord& cell) {
      return !as_long.contains(cell.recipe);
    });
  std::map<std::string, std::vector<CellRecord>> places;
  std::set<std::string> recipes;
  for (const CellRecord& cell : cells) {
    places[PlaceOf(cell)].push_back(cell);
    if (cell.status == CellStatus::kDone) recipes.insert(cell.recipe);
  }
  if (recipes.size() > 1) {
    return InputError(
        "several rows fit. Give the whole label, `table` or `variant` of "
        "one:\n  ",
        absl::StrJoin(places, "\n  ", [](std::string* out, const auto& each) {
          *out += each.first;
        }));
  }
  const auto& [place, seeds] = *std::ranges::max_element(
      places, {}, [](const auto& each) { return each.second.size(); });
  FoundRow row{place,
               seeds[0].scale == "demo" || IsDemoDataset(seeds[0].dataset)};
  for (const CellRecord& cell : seeds) {
    row.failed += cell.status == CellStatus::kFailed ? 1 : 0;
    if (cell.status != CellStatus::kDone) continue;
    Result& result = row.seeds[cell.seed];
    FSL_ASSIGN_OR_RETURN(result.lineage, ResolveLineage(tracker, cell.eval_id));
    FSL_ASSIGN_OR_RETURN(result.metrics, tracker.EpisodeMetrics(cell.eval_id));
    for (EpisodeMetric& metric : result.metrics)
      metric.values.resize(std::min<size_t>(metric.values.size(), episodes));
  }
  return row;
}

absl::StatusOr<FoundRow> FindRow(std::span<const Tracker> databases,
                                 const RunRecord& like,
                                 const RowChoice& choice) {
  std::set<std::string> others;
  for (const Tracker& tracker : databases) {
    FSL_ASSIGN_OR_RETURN(const auto cells,
                         CellsOnEpisodes(tracker, like, choice));
    if (!cells.empty())
      return ReadRow(tracker, StoredConfig(like).eval().episodes(), cells);
  }
  for (const Tracker& tracker : databases) {
    FSL_ASSIGN_OR_RETURN(const auto cells, CellsOnEpisodes(tracker, like, {}));
    for (const CellRecord& cell : cells)
      others.insert(cell.row_label + " in " + cell.experiment);
  }
  return InputError(
      "no row \"", choice.label, "\" has met these episodes of ", like.dataset,
      ". Run it with `fsl run`",
      others.empty() ? "" : ", or take one of: " + absl::StrJoin(others, "; "),
      ".");
}

}  // namespace

absl::StatusOr<std::vector<CellRecord>> CellsOnEpisodes(
    const Tracker& tracker, const RunRecord& like, const RowChoice& choice) {
  FSL_ASSIGN_OR_RETURN(const auto experiments, tracker.Experiments());
  std::vector<CellRecord> found;
  std::set<std::string> places;
  for (const std::string& experiment : experiments) {
    if (!choice.experiment.empty() && experiment != choice.experiment) continue;
    FSL_ASSIGN_OR_RETURN(const auto cells, tracker.Cells(experiment));
    for (const CellRecord& cell : cells) {
      const std::string& label = cell.row_label;
      if (cell.stale ||
          !cell.data_fingerprint.ends_with(like.data_fingerprint) ||
          cell.variant != choice.variant.value_or(cell.variant) ||
          !(choice.label.empty() || label == choice.label ||
            label.starts_with(choice.label + " (") ||
            label.starts_with(choice.label + " #")))
        continue;
      if (cell.status == CellStatus::kFailed) found.push_back(cell);
      if (cell.status != CellStatus::kDone) continue;
      FSL_ASSIGN_OR_RETURN(const auto run, tracker.FindRun(cell.eval_id));
      if (!run || EpisodeFields(*run) != EpisodeFields(like) ||
          !Canonical(StoredConfig(*run).eval().augment()).empty())
        continue;
      found.push_back(cell);
      places.insert(PlaceOf(cell));
    }
  }
  std::erase_if(found, [&](const CellRecord& cell) {
    return !places.contains(PlaceOf(cell));
  });
  if (std::ranges::count(found, choice.label, &CellRecord::row_label) > 0)
    std::erase_if(found, [&](const CellRecord& cell) {
      return cell.row_label != choice.label;
    });
  return found;
}

absl::StatusOr<Finding> CompareRows(std::span<const Tracker> databases,
                                    const RunRecord& like,
                                    const RowChoice& first,
                                    const RowChoice& second) {
  auto own =
      FindRow(databases, like,
              {first.label + kImportedSuffix, first.experiment, first.variant});
  if (!own.ok()) own = FindRow(databases, like, first);
  FSL_ASSIGN_OR_RETURN(const FoundRow a, own);
  FSL_ASSIGN_OR_RETURN(const FoundRow b, FindRow(databases, like, second));
  if (a.place == b.place)
    return InputError("both labels mean ", a.place, ". Name another row.");
  std::vector<const Result*> of_a, of_b;
  for (const auto& [seed, result] : a.seeds) {
    if (!b.seeds.contains(seed)) continue;
    of_a.push_back(&result);
    of_b.push_back(&b.seeds.at(seed));
  }
  if (of_a.empty())
    return InputError(
        a.place, " and ", b.place,
        " have no training seed in common. Record the seeds 0, 1 and 2.");
  Contrast contrast{.first = a.place,
                    .second = b.place,
                    .metric = "accuracy",
                    .first_failed = a.failed,
                    .second_failed = b.failed};
  Measure(of_a, of_b, contrast);
  Finding finding{.contrasts = {contrast},
                  .reason = a.demo || b.demo ? kDemoReason : ""};
  Judge({&finding, 1});
  return finding;
}

}  // namespace fsl
