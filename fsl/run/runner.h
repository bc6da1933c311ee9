#ifndef FSL_RUN_RUNNER_H_
#define FSL_RUN_RUNNER_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "fsl/run/planned_runs.h"
#include "fsl/run/progress.h"
#include "fsl/run/workspace.h"

namespace fsl {

// The runs of one config, as far as they got.
struct Chain {
  std::vector<RunRecord> runs;
  // kAborted if the last one failed.
  absl::Status failure;
};

// Does the runs that are not yet done, and records them.
class Runner {
 public:
  Runner(Workspace workspace, Tracker& tracker)
      : workspace_(std::move(workspace)), tracker_(tracker) {}

  // Counts the config's outstanding runs in the time remaining.
  absl::Status Expect(const Inputs& inputs);

  // A failed run is part of the result. An error is one that would spoil other
  // runs too: the database, the store, an interruption. If another process has
  // a run in hand and `waits` is false, the result has no runs.
  absl::StatusOr<Chain> RunAll(const Inputs& inputs, const std::string& label,
                               bool waits = true);

  // One stage on the weights of `parent`, if any, unless it is done by the time
  // that this process has its lease. A failed run is kAborted. Unless it
  // `waits`, one that another process has is kUnavailable.
  absl::Status RunOne(const RunConfig& config, Stage stage, const Pack& pack,
                      const RunRecord* parent, const std::string& label,
                      bool waits = true);
  // The same, for a caller that has the lease already.
  absl::Status RunLeased(const RunConfig& config, Stage stage, const Pack& pack,
                         const RunRecord* parent, const std::string& label,
                         const Lease& lease);

 private:
  bool IsUsable(const std::optional<RunRecord>& run) const;
  // Does a finished run again, for its checkpoint, by way of `work`. Its record
  // stays as it is until the new one is complete.
  absl::Status Retrain(const RunRecord& finished,
                       absl::FunctionRef<absl::Status(Tracker&)> work);

  Workspace workspace_;
  Tracker& tracker_;
  Progress progress_;
  std::set<std::string> expected_, failed_earlier_;
  // So that a shared run fails once.
  std::map<std::string, absl::Status> failures_;
};

}  // namespace fsl

#endif  // FSL_RUN_RUNNER_H_
