#include "fsl/report/run_list.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "fsl/base/status.h"
#include "fsl/config/fields.h"
#include "fsl/config/meaning.h"
#include "fsl/config/text.h"
#include "fsl/tracking/store.h"

namespace fsl {
namespace {

using Value = QueryResult::Value;

constexpr size_t kMostDifferences = 5;

// Parents come before their children. The columns from `config` on are not
// shown.
constexpr char kRunRows[] = R"sql(
SELECT r.id, r.stage, r.status, r.summary, r.dataset, coalesce(t.seed, r.seed) AS seed,
       round(mean, 2) AS accuracy, round(r.seconds, 1) AS seconds, r.started_at,
       NULL AS mark, NULL AS split, NULL AS differs, name,
       (SELECT group_concat(tag, ', ') FROM tags WHERE run_id = r.id) AS tags,
       r.config, coalesce(r.parent_id, ''), r.may_have_seen_test_classes,
       (SELECT char(10) || group_concat(tag, char(10)) || char(10) FROM tags WHERE run_id = r.id)
FROM runs AS r LEFT JOIN runs AS t ON t.id = r.parent_id AND r.stage = 'eval'
LEFT JOIN run_metrics AS m ON m.run_id = r.id AND metric = 'accuracy'
LEFT JOIN names AS n ON n.run_id = r.id
ORDER BY r.stage = 'eval', r.stage = 'train', r.id)sql";
enum RunColumn : uint8_t {
  kId,
  kStage,
  kStatus,
  kSummary,
  kDataset,
  kStartedAt = 8,
  kMark,
  kSplit,
  kDiffers,
  kConfig = 14,
  kParent,
  kSeen,
  kTagLines
};

std::string TextOf(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  return text == nullptr ? "" : *text;
}
Value TextOrNull(const std::string& text) {
  return text.empty() ? Value() : text;
}

void Describe(QueryResult& runs, const Store& store) {
  std::map<std::string, RunSettings> settings;
  std::map<std::string, std::vector<std::vector<Value>*>> alike;
  for (auto& row : runs.rows) {
    const std::string id = TextOf(row[kId]), config = TextOf(row[kConfig]);
    RunSettings& own = settings[id] = settings[TextOf(row[kParent])];
    AddSettings(config, own);
    row[kStatus] = store.Status(id, TextOf(row[kStatus]));
    std::vector<std::string> marks;
    if (row[kSeen] == Value(1)) marks.emplace_back(kSeenMark);
    if (IsDemoDataset(TextOf(row[kDataset]))) marks.emplace_back("demo");
    row[kMark] = TextOrNull(absl::StrJoin(marks, "; "));
    if (auto split = own.extract("eval.split"))
      row[kSplit] = absl::AsciiStrToLower(split.mapped());
    alike[absl::StrCat(TextOf(row[kStage]), TextOf(row[kSummary]),
                       TextOf(row[kDataset]))]
        .push_back(&row);
  }
  for (const auto& [key, rows] : alike) {
    std::vector<const RunSettings*> all;
    for (const auto* row : rows) all.push_back(&settings[TextOf((*row)[kId])]);
    for (size_t i = 0; const std::string& text : TellApart(all))
      (*rows[i++])[kDiffers] = TextOrNull(text);
  }
}

bool Passes(const std::vector<Value>& row, const RunFilter& filter) {
  return (filter.stage.empty() || TextOf(row[kStage]) == filter.stage) &&
         (filter.status.empty() || TextOf(row[kStatus]) == filter.status) &&
         (filter.tag.empty() || absl::StrContains(TextOf(row[kTagLines]),
                                                  "\n" + filter.tag + "\n")) &&
         std::ranges::any_of(
             std::span(row).first(kConfig), [&](const Value& value) {
               return absl::StrContainsIgnoreCase(TextOf(value), filter.text);
             });
}

}  // namespace

void AddSettings(const std::string& config, RunSettings& settings) {
  RunConfig parsed;
  ParseStoredText(config, parsed);
  for (const std::string& given :
       std::exchange(*parsed.mutable_settings(), {})) {
    const size_t colon = std::min(given.find(": "), given.size());
    settings[given.substr(0, colon)] =
        absl::StripPrefix(given.substr(colon), ": ");
  }
  for (const auto& [path, value] : SetFields(parsed)) settings[path] = value;
}

std::vector<std::string> TellApart(std::span<const RunSettings* const> runs) {
  std::map<std::string, std::set<std::string>> values;
  for (const RunSettings* run : runs) {
    for (const auto& [path, value] : *run) values[path].insert(value);
  }
  values.erase("train.seed");
  std::vector<std::string> texts;
  for (const RunSettings* run : runs) {
    std::vector<std::string> own;
    for (const auto& [path, value] : *run) {
      if (values[path].size() > 1)
        own.push_back(absl::StrCat(path, "=", value));
    }
    if (const size_t count = own.size(); count > kMostDifferences + 1) {
      own.resize(kMostDifferences);
      own.push_back(absl::StrCat("and ", count - kMostDifferences, " more"));
    }
    texts.push_back(absl::StrJoin(own, " "));
  }
  return texts;
}

absl::StatusOr<QueryResult> ListRuns(const Tracker& tracker,
                                     const RunFilter& filter) {
  if (!std::set<std::string>{"", "pretrain", "train", "eval"}.contains(
          filter.stage))
    return InputError("--stage=", filter.stage,
                      " is not pretrain, train or eval.");
  if (!std::set<std::string>{"", "running", "stale", "done", "failed",
                             "interrupted"}
           .contains(filter.status))
    return InputError("--status=", filter.status,
                      " is not running, stale, done, failed or interrupted.");
  FSL_ASSIGN_OR_RETURN(QueryResult runs, tracker.Query(kRunRows));
  runs.columns.resize(kConfig);
  Describe(runs, Store::Beside(tracker.path()));
  std::erase_if(runs.rows,
                [&](const auto& row) { return !Passes(row, filter); });
  for (auto& row : runs.rows) row.resize(kConfig);
  std::ranges::stable_sort(runs.rows, {}, [](const auto& row) -> const Value& {
    return row[kStartedAt];
  });
  if (!filter.sort.empty()) {
    const size_t by =
        std::ranges::find(runs.columns, absl::StripPrefix(filter.sort, "-")) -
        runs.columns.begin();
    if (by == runs.columns.size())
      return InputError("--sort=", filter.sort, " is no column. They are ",
                        absl::StrJoin(runs.columns, ", "), ".");
    std::ranges::stable_sort(runs.rows, [&](const auto& a, const auto& b) {
      if (a[by] == Value() || b[by] == Value()) return a[by] != Value();
      return filter.sort.starts_with('-') ? b[by] < a[by] : a[by] < b[by];
    });
  }
  if (filter.limit > 0 && filter.limit < runs.rows.size())
    runs.rows.resize(filter.limit);
  return runs;
}

}  // namespace fsl
