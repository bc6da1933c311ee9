// From a stage's config to objects, and the work that they do.

#ifndef FSL_RUN_EXECUTE_H_
#define FSL_RUN_EXECUTE_H_

#include <chrono>
#include <filesystem>
#include <functional>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/store.h"
#include "fsl/train/observer.h"

namespace fsl {

struct Job {
  std::string id;
  Stage stage = Stage::kTrain;
  RunConfig config;  // the stage's own
  Pack pack;
  Store store;
  std::filesystem::path parent_checkpoint;  // empty for random weights
  // Steps that the database has of this run. It resumes from the store's
  // unfinished state if that is no further on, and so leaves no gap.
  int64_t logged_steps = 0;
  std::string device;
  std::chrono::seconds save_interval{};
};

// What `work` returns, or what it throws as kAborted.
absl::Status Caught(const std::function<absl::Status()>& work);

// Does the job, caught likewise, and stores its weights. Logs each fast path
// that has failed its check as "failed_check/NAME".
absl::StatusOr<RunOutcome> Execute(const Job& job, Observer& observer);

// Of pretrain.weights.
struct PretrainedFacts {
  std::string digest;
  std::set<std::string> classes;  // that they are known to be trained on
  bool unknown_classes = false;   // besides
  RunConfig config;
  // See Pretrained for these two.
  std::optional<std::string> stated;
  std::vector<std::string> notes;
};
absl::StatusOr<PretrainedFacts> ExamineWeightsFile(const std::string& weights);
// Whether they fit the backbone.
absl::Status CheckWeightsFit(const RunConfig& config);

}  // namespace fsl

#endif  // FSL_RUN_EXECUTE_H_
