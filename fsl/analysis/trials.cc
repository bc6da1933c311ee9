#include "fsl/analysis/trials.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

std::optional<double> MeanOf(const TrialResult& trial,
                             const std::string& metric) {
  if (!trial.means.contains(metric)) return std::nullopt;
  return trial.means.at(metric);
}

// The last constant's choice has those of all the others.
std::optional<double> ChosenMean(std::span<const TrialResult> trials,
                                 const std::string& metric) {
  for (const TrialResult& trial : std::views::reverse(trials)) {
    if (trial.chosen) return MeanOf(trial, metric);
  }
  return std::nullopt;
}

const TrialResult* Find(std::span<const TrialResult> trials,
                        const TrialResult& like) {
  for (const TrialResult& trial : trials) {
    if (trial.constant == like.constant && trial.candidate == like.candidate)
      return &trial;
  }
  return nullptr;
}

// The second side's trial that is as far tuned as rest[0] is, where `rest` goes
// on with the first side's later trials. Null if that is its chosen one.
const TrialResult* Counterpart(std::span<const TrialResult> rest,
                               std::span<const TrialResult> second) {
  if (const TrialResult* same = Find(second, rest[0])) return same;
  for (const TrialResult& later : rest) {
    if (later.constant == rest[0].constant) continue;
    const auto start =
        std::ranges::find(second, later.constant, &TrialResult::constant);
    if (start != second.end()) return &*start;
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<std::vector<TrialResult>> ReadTrials(const Tracker& tracker,
                                                    const CellRecord& cell) {
  FSL_ASSIGN_OR_RETURN(const auto records, tracker.Trials(cell));
  std::vector<TrialResult> trials;
  for (const TrialRecord& record : records) {
    TrialResult& trial = trials.emplace_back(record);
    FSL_ASSIGN_OR_RETURN(const auto metrics, tracker.Summaries(record.run_id));
    for (const MetricSummary& metric : metrics)
      trial.means[metric.name] = metric.mean;
  }
  return trials;
}

Choice ChoiceOf(std::span<const TrialResult> trials) {
  Choice choice{.trials = trials.empty() ? 0 : 1};
  for (const TrialResult& trial : trials) {
    if (trial.chosen) {
      absl::StrAppend(&choice.values, choice.values.empty() ? "" : ", ",
                      trial.constant, " = ", trial.candidate);
    } else {
      ++choice.trials;
    }
  }
  return choice;
}

std::optional<Sensitivity> SensitivityOf(std::span<const TrialResult> first,
                                         std::span<const TrialResult> second,
                                         const std::string& metric) {
  const auto ours = ChosenMean(first, metric),
             theirs = ChosenMean(second, metric);
  if (!ours || !theirs) return std::nullopt;
  Sensitivity found{*ours - *theirs};
  for (size_t i = 0; i < first.size(); ++i) {
    const TrialResult& trial = first[i];
    const TrialResult* other = Counterpart(first.subspan(i), second);
    const auto a = MeanOf(trial, metric),
               b = other == nullptr ? theirs : MeanOf(*other, metric);
    // A deleted run has no message.
    if (!b || (!a && trial.message.empty())) continue;
    if (a ? (*a <=> *b) != (*ours <=> *theirs) : found.gain >= 0)
      found.turns.push_back({trial.constant, trial.candidate,
                             a ? std::optional(*a - *b) : std::nullopt});
  }
  for (const TrialResult& trial : second) {
    if (trial.chosen &&
        std::ranges::count(first, trial.constant, &TrialResult::constant) > 0 &&
        Find(first, trial) == nullptr)
      found.untried.push_back(trial.constant + " = " + trial.candidate);
  }
  return found;
}

}  // namespace fsl
