#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "fsl/analysis/lineage.h"
#include "fsl/base/csv.h"
#include "fsl/base/hash.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/text.h"
#include "fsl/plan/stages.h"
#include "fsl/tracking/statistics.h"
#include "fsl/workflows/episodes.h"
#include "utf8_validity.h"

namespace fsl {
namespace {

constexpr size_t kMaxName = 100;

// One seed's accuracies on the episodes of `model`; NaN where none is given.
struct Scores {
  RunRecord model;
  int64_t seed = 0;
  std::vector<double> values;
};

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
      entry->second.values.assign(StoredConfig(*model).eval().episodes(), NAN);
    }
    std::vector<double>& values = entry->second.values;
    if (*episode >= values.size() || !std::isnan(values[*episode])) {
      return InputError("episode ", *episode,
                        " comes twice, or is not among those from 0 to ",
                        values.size() - 1,
                        ". Give one row for each episode and seed.");
    }
    values[*episode] = *accuracy;
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Scores>> Finish() const {
    if (scores_.empty())
      return InputError("no rows. Add one for each episode.");
    std::vector<Scores> all;
    for (const auto& [key, scores] : scores_) {
      const auto gap = std::ranges::find_if(
          scores.values, [](double value) { return std::isnan(value); });
      if (gap != scores.values.end()) {
        return InputError("seed ", scores.seed, " of run ", scores.model.id,
                          " lacks episode ", gap - scores.values.begin(),
                          ". Give all ", scores.values.size(), ", from 0.");
      }
      if (std::ranges::max(scores.values) <= 1) {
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
  std::map<std::pair<std::string, int64_t>, Scores> scores_;
};

RunRecord Describe(const Scores& scores, const std::string& method) {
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
  RunRecord run{.stage = Stage::kEval,
                .summary = method + kImportedSuffix,
                .config = ToText(config),
                .seed = scores.seed,
                .dataset = model.dataset,
                .data_fingerprint = model.data_fingerprint,
                .numerics_version = model.numerics_version,
                .provenance = {.device = kImportedDevice}};
  if (!Canonical(known.eval().augment()).empty()) {
    run.departures = {run.summary +
                      " did not meet fsl's augmented views of the supports."};
  }
  Hasher id;
  id.Add(Recipe({run})).Add(absl::StrCat(run.seed));
  for (const double value : scores.values) id.Add(std::format("{}", value));
  run.id = id.Hex().substr(0, model.id.size());
  return run;
}

// So that a name stands for one set of results, whichever seeds it is given
// with.
absl::Status CheckNameIsFree(const RunRecord& run, const Tracker& tracker) {
  FSL_ASSIGN_OR_RETURN(const auto others, tracker.RunsLike(run));
  for (const RunRecord& other : others) {
    if (other.id == run.id || other.seed != run.seed ||
        other.summary != run.summary || Recipe({other}) != Recipe({run}))
      continue;
    return InputError(run.summary, " has other scores for seed ", run.seed,
                      " already, as run ", other.id,
                      ". Give these another --name.");
  }
  return absl::OkStatus();
}

absl::Status Save(const Scores& scores, const std::string& method,
                  Tracker& tracker, std::string& said) {
  const RunRecord run = Describe(scores, method);
  FSL_ASSIGN_OR_RETURN(const auto earlier, tracker.FindRun(run.id));
  if (!earlier || earlier->status != RunStatus::kDone) {
    FSL_RETURN_IF_ERROR(tracker.BeginRun(run, 0));
    FSL_RETURN_IF_ERROR(tracker.EndRun(
        run.id, {.episodes = {{"accuracy", "percent", scores.values}}}));
  }
  const auto [mean, ci95] = MeanWithInterval(scores.values);
  said += absl::StrFormat(
      "%s  %s, seed %d: %.2f ± %.2f percent over %d episodes\n", run.id,
      run.summary, run.seed, mean, ci95, scores.values.size());
  FSL_ASSIGN_OR_RETURN(const auto cells, tracker.CellsUsing(scores.model.id));
  for (CellRecord cell : cells) {
    cell.row_label = run.summary;
    cell.seed = run.seed;
    cell.pretrain_id = cell.train_id = cell.backbone = "";
    cell.recipe = RecipeHash({run});
    cell.eval_id = run.id;
    FSL_RETURN_IF_ERROR(tracker.SaveCell(cell));
    said += "  in " + cell.experiment + ", " + cell.column_label + "\n";
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ImportEpisodes(const std::filesystem::path& file,
                                           const std::string& method,
                                           const Workspace& workspace) {
  if (absl::StripAsciiWhitespace(method).empty() || method.size() > kMaxName ||
      std::ranges::any_of(method, absl::ascii_iscntrl) ||
      !utf8_range::IsStructurallyValid(method)) {
    return InputError("--name must be one line of UTF-8 text, of at most ",
                      kMaxName, " bytes.");
  }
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
  const absl::StatusOr<std::vector<Scores>> all = reader.Finish();
  FSL_RETURN_IF_ERROR(Within(file.string(), all.status()));
  for (const Scores& scores : *all) {
    FSL_RETURN_IF_ERROR(Within(
        file.string(), CheckNameIsFree(Describe(scores, method), tracker)));
  }
  std::string said;
  for (const Scores& scores : *all)
    FSL_RETURN_IF_ERROR(Save(scores, method, tracker, said));
  return said;
}

}  // namespace fsl
