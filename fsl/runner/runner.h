#ifndef FSL_RUNNER_RUNNER_H_
#define FSL_RUNNER_RUNNER_H_

#include <atomic>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/runner/progress.h"
#include "fsl/runner/survey.h"

namespace fsl {

// Where and on what runs happen.
struct Workspace {
  Store store() const { return {database.parent_path() / "checkpoints"}; }
  std::filesystem::path figures() const {
    return database.parent_path() / "figures";
  }

  std::filesystem::path database;
  std::filesystem::path data_dir;
  Provenance machine;
  // Once this is true, the run in hand saves its state and returns kCancelled.
  const std::atomic<bool>* stop = nullptr;
  std::filesystem::path gnuplot;
};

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
  // runs too: the database, the store, an interruption.
  absl::StatusOr<Chain> RunAll(const Inputs& inputs, const std::string& label);

  // One stage on the weights of `parent`, if any. A failed run is kAborted.
  absl::Status RunOne(const RunConfig& config, Stage stage, const Pack& pack,
                      const RunRecord* parent, const std::string& label);

 private:
  Workspace workspace_;
  Tracker& tracker_;
  Progress progress_;
  std::set<std::string> expected_;
  // So that a shared run fails once.
  std::map<std::string, absl::Status> failures_;
};

}  // namespace fsl

#endif  // FSL_RUNNER_RUNNER_H_
