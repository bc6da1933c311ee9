#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/csv.h"
#include "fsl/base/status.h"
#include "fsl/plan/stages.h"
#include "fsl/tracking/imported.h"
#include "fsl/tracking/statistics.h"
#include "fsl/workflows/episodes.h"

namespace fsl {
namespace {

// No number here reaches 1,000 with a fraction, so a comma is a decimal sign.
std::optional<double> Percent(const std::string& text) {
  double value = 0;
  const bool read = absl::SimpleAtod(
      absl::StrReplaceAll(text, {{",", "."}, {"%", ""}, {"\u00a0", ""}}),
      &value);
  // A mean in single precision may pass 100 by a little.
  if (read && value >= 0 && value < 100.001) return std::min(value, 100.0);
  return std::nullopt;
}

// A data frame may write 3 as 3.0, but 1.000 could be a thousand.
std::optional<uint32_t> Whole(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);
  uint32_t value = 0;
  return absl::SimpleAtoi(text, &value) ? std::optional(value) : std::nullopt;
}

class ScoreReader {
 public:
  explicit ScoreReader(const Tracker& tracker) : tracker_(tracker) {}

  absl::Status Add(const std::vector<std::string>& row) {
    const std::optional<uint32_t> episode = Whole(row[1]),
                                  seed = row[3].empty() ? 0 : Whole(row[3]);
    const std::optional<double> accuracy = Percent(row[2]);
    if (!episode || !seed) {
      return InputError("\"", row[episode ? 3 : 1],
                        "\" is no whole number. Write digits only.");
    }
    if (!accuracy) {
      return InputError("the accuracy \"", row[2],
                        "\" is no number from 0 to 100. Correct it.");
    }
    FSL_ASSIGN_OR_RETURN(const RunRecord* model, Model(row[0]));
    const auto [entry, fresh] = scores_.try_emplace({model->id, *seed});
    if (fresh) {
      entry->second = {*model, *seed, {}};
      entry->second.accuracies.assign(StoredConfig(*model).eval().episodes(),
                                      NAN);
    }
    std::vector<double>& values = entry->second.accuracies;
    if (*episode >= values.size() || !std::isnan(values[*episode])) {
      return InputError("episode ", *episode,
                        " comes twice, or is not among those from 0 to ",
                        values.size() - 1,
                        ". Give one row for each episode and seed.");
    }
    values[*episode] = *accuracy;
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<ImportedScores>> Finish() const {
    if (scores_.empty())
      return InputError("no rows. Add one for each episode.");
    std::vector<ImportedScores> all;
    for (const auto& [key, scores] : scores_) {
      const auto gap = std::ranges::find_if(
          scores.accuracies, [](double value) { return std::isnan(value); });
      if (gap != scores.accuracies.end()) {
        return InputError("seed ", scores.seed, " of run ", scores.model.id,
                          " lacks episode ", gap - scores.accuracies.begin(),
                          ". Give all ", scores.accuracies.size(), ", from 0.");
      }
      if (std::ranges::max(scores.accuracies) <= 1) {
        return InputError("no accuracy of seed ", scores.seed,
                          " is above 1, so they look like fractions. Give "
                          "them in percent.");
      }
      all.push_back(scores);
    }
    return all;
  }

 private:
  absl::StatusOr<const RunRecord*> Model(const std::string& id) {
    if (!models_.contains(id)) {
      FSL_ASSIGN_OR_RETURN(
          const Lineage lineage,
          ResolveEvaluation(tracker_, absl::AsciiStrToLower(id)));
      if (IsTiming(StoredConfig(lineage.back())))
        return InputError("run ", id, " measures time. Name another run.");
      models_[id] = lineage.back();
    }
    return &models_[id];
  }

  const Tracker& tracker_;
  std::map<std::string, RunRecord> models_;
  std::map<std::pair<std::string, int64_t>, ImportedScores> scores_;
};

absl::Status Save(const ImportedScores& scores, Tracker& tracker,
                  std::string& said) {
  FSL_ASSIGN_OR_RETURN(auto cells, tracker.CellsUsing(scores.model.id));
  FSL_ASSIGN_OR_RETURN(const RunRecord run,
                       SaveImported(scores, cells, tracker));
  const auto [mean, ci95] = MeanWithInterval(scores.accuracies);
  said += absl::StrFormat(
      "%s  %s, seed %d: %.2f ± %.2f percent over %d episodes\n", run.id,
      run.summary, run.seed, mean, ci95, scores.accuracies.size());
  FSL_ASSIGN_OR_RETURN(cells, tracker.CellsUsing(run.id));
  for (const CellRecord& cell : cells)
    said += "  in " + cell.experiment + ", " + cell.column_label + "\n";
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ImportEpisodes(const std::filesystem::path& file,
                                           const ImportOfScores& options,
                                           const Workspace& workspace) {
  FSL_RETURN_IF_ERROR(CheckLabel("--name", options.method));
  const CsvColumn columns[] = {{{"run", "runid"}},
                               {{"episode"}},
                               {{"accuracy", "accuracy(%)", "acc"}},
                               {{"seed"}, true}};
  FSL_ASSIGN_OR_RETURN(const auto rows,
                       ReadCsv(file, columns, "run,episode,accuracy"));
  FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(workspace.database).status());
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(workspace.database));
  ScoreReader reader(tracker);
  for (const auto& [values, line] : rows) {
    FSL_RETURN_IF_ERROR(Within(absl::StrCat(file.string(), ": line ", line),
                               reader.Add(values)));
  }
  absl::StatusOr<std::vector<ImportedScores>> all = reader.Finish();
  FSL_RETURN_IF_ERROR(Within(file.string(), all.status()));
  for (ImportedScores& scores : *all) {
    scores.method = options.method;
    scores.met_views = options.met_views;
    scores.may_have_seen_test_classes = options.may_have_seen_test_classes;
    if (options.replaces) continue;
    FSL_ASSIGN_OR_RETURN(const auto cells, tracker.CellsUsing(scores.model.id));
    FSL_RETURN_IF_ERROR(Within(
        file.string(),
        CheckNameIsFree(scores, cells, tracker,
                        "Give these another --name, or add --replace.")));
  }
  std::string said;
  for (const ImportedScores& scores : *all)
    FSL_RETURN_IF_ERROR(Save(scores, tracker, said));
  return said;
}

}  // namespace fsl
