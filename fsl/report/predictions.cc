#include "fsl/report/predictions.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "fsl/report/query_text.h"

namespace fsl {
namespace {

constexpr size_t kMostNamed = 5;

// Such as "90.0% (9 of 10). Confused: a taken for b (1).", or nothing.
std::string AccuracyAndConfusions(const std::vector<Answer>& answers,
                                  const std::vector<std::string>& classes) {
  int right = 0, all = 0;
  std::map<std::pair<int, int>, int> counts;
  for (const Answer& answer : answers) {
    if (answer.truth < 0 || answer.guesses.empty()) continue;
    ++all;
    const int label = answer.guesses[0].label;
    ++(label == answer.truth ? right : counts[{answer.truth, label}]);
  }
  if (all == 0) return "";
  std::vector<std::pair<std::pair<int, int>, int>> worst(counts.begin(),
                                                         counts.end());
  std::ranges::stable_sort(worst, std::greater(),
                           [](const auto& each) { return each.second; });
  worst.resize(std::min(worst.size(), kMostNamed));
  const auto name = [&](std::string* out, const auto& each) {
    absl::StrAppend(out, classes[each.first.first], " taken for ",
                    classes[each.first.second], " (", each.second, ")");
  };
  return absl::StrFormat("%.1f%% (%d of %d).", 100.0 * right / all, right,
                         all) +
         (worst.empty()
              ? ""
              : " Most confused: " + absl::StrJoin(worst, ", ", name) + ".");
}

}  // namespace

std::string PredictionsCsv(const Predictions& predictions) {
  size_t top = 1;
  for (const Answer& answer : predictions.queries)
    top = std::max(top, answer.guesses.size());
  std::string text = "file,label,score";
  for (size_t i = 2; i <= top; ++i)
    absl::StrAppend(&text, ",label", i, ",score", i);
  text += ",flag\n";
  for (const Answer& answer : predictions.queries) {
    std::vector<QueryResult::Value> row = {answer.file};
    for (const auto& [label, score] : answer.guesses)
      row.insert(row.end(),
                 {predictions.classes[label], std::round(1e4 * score) / 1e4});
    row.resize(2 * top + 2);
    if (answer.unlike) row.back() = "unlike";
    if (!answer.fault.empty()) row.back() = "unreadable";
    text += CsvLine(row);
  }
  return text;
}

std::vector<std::string> TrustNotes(const Predictions& predictions) {
  const auto& [classes, examples, folds, calibrated, queries] = predictions;
  std::vector<std::string> notes;
  if (const std::string held = AccuracyAndConfusions(examples, classes);
      !held.empty()) {
    notes.push_back(absl::StrCat(
        folds == 0 ? "Leave-one-out" : absl::StrCat(folds, "-fold"),
        " accuracy on the examples: ", held));
  } else if (examples.size() == classes.size()) {
    notes.emplace_back(
        "With one example of each class, none can be left out to measure the "
        "accuracy. Add a second.");
  }
  if (!calibrated) notes.emplace_back("The scores are not calibrated.");
  if (const std::string known = AccuracyAndConfusions(queries, classes);
      !known.empty())
    notes.push_back("Accuracy on the queries in class folders: " + known);
  if (const auto unlike = std::ranges::count(queries, true, &Answer::unlike);
      unlike > 0)
    notes.push_back(absl::StrCat("Unlike every class, and flagged so: ", unlike,
                                 " of ", queries.size(), " queries."));
  size_t faults = 0;
  for (const Answer& answer : queries) {
    if (!answer.fault.empty() && ++faults <= kMostNamed)
      notes.push_back(answer.fault);
  }
  if (faults > 0)
    notes.push_back(absl::StrCat("Unreadable, and flagged so: ", faults, " of ",
                                 queries.size(), " queries."));
  return notes;
}

}  // namespace fsl
