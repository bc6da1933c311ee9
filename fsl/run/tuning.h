// Choosing a cell's open constants. docs/tuning.md gives the method.

#ifndef FSL_RUN_TUNING_H_
#define FSL_RUN_TUNING_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "fsl/plan/plan.h"
#include "fsl/run/runner.h"

namespace fsl {

struct Tuning {
  Cell cell;                // with the best values known, and nothing open
  std::vector<Cell> tried;  // each distinct trial
  // One for each candidate, so a constant's first repeats an earlier trial.
  std::vector<TrialRecord> trials;
  // If not, a trial's result is unknown, and all after it are a guess.
  bool settled = true;
};

// The runs of a trial, or none if its result is not to be had yet.
using TrialRunner = absl::FunctionRef<absl::StatusOr<Chain>(const Cell& trial)>;

// `tracker` has what `run` gives.
absl::StatusOr<Tuning> Tune(const Cell& cell, const Tracker* tracker,
                            TrialRunner run);

// As far as `tracker`, which may be null, has the trials. Runs nothing.
absl::StatusOr<Tuning> KnownTuning(const Cell& cell, const Tracker* tracker,
                                   const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_RUN_TUNING_H_
