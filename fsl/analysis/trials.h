// What the trials of open constants say about a comparison.

#ifndef FSL_ANALYSIS_TRIALS_H_
#define FSL_ANALYSIS_TRIALS_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/tracking/tracker.h"

namespace fsl {

struct TrialResult : TrialRecord {
  std::map<std::string, double> means;  // by metric; none if it failed
};

absl::StatusOr<std::vector<TrialResult>> ReadTrials(const Tracker& tracker,
                                                    const CellRecord& cell);

struct Choice {
  std::string values;  // such as "rate = 0.001, steps = 5"
  int trials = 0;      // distinct ones
};
Choice ChoiceOf(std::span<const TrialResult> trials);

// Of the first side's gain over the second, on the validation classes.
struct Sensitivity {
  double gain = 0;  // with the chosen values
  struct Turn {
    std::string constant, candidate;
    std::optional<double> gain;  // none if the first side failed
  };
  // The first side's candidates that give the gain another sign. The second
  // side has the same candidate if it tried it, and else its best so far: a
  // constant of both that is chosen later still has its first candidate.
  std::vector<Turn> turns;
  // The second side's choices that the first could not make.
  std::vector<std::string> untried;
};

// None unless both sides were tuned.
std::optional<Sensitivity> SensitivityOf(std::span<const TrialResult> first,
                                         std::span<const TrialResult> second,
                                         const std::string& metric);

}  // namespace fsl

#endif  // FSL_ANALYSIS_TRIALS_H_
