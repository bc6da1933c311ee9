// From a stage's config to objects, and the work that they do.

#ifndef FSL_RUNNER_EXECUTE_H_
#define FSL_RUNNER_EXECUTE_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"
#include "fsl/train/observer.h"

namespace fsl {

// The folder of checkpoints. A finished one's name also holds its weights'
// hash, so databases that trained one run on different machines can share the
// folder.
struct Store {
  std::filesystem::path Finished(const std::string& id,
                                 const std::string& weights_hash) const {
    return folder / (id + "-" + weights_hash.substr(0, 8) + ".ckpt");
  }
  std::filesystem::path Unfinished(const std::string& id) const {
    return folder / (id + ".resume");
  }

  std::filesystem::path folder;
};

struct Job {
  std::string id;
  Stage stage = Stage::kTrain;
  RunConfig config;  // the stage's own
  Pack pack;
  Store store;
  std::filesystem::path parent_checkpoint;  // empty for random weights
  bool resume = false;                      // from the store's unfinished state
  std::string device;
};

// Does the job and stores its weights. What tensor code throws becomes
// kAborted.
absl::StatusOr<RunOutcome> Execute(const Job& job, Observer& observer);

// Of pretrain.weights, once they are known to fit the backbone.
absl::StatusOr<std::string> DigestOfGivenWeights(const RunConfig& config);

}  // namespace fsl

#endif  // FSL_RUNNER_EXECUTE_H_
