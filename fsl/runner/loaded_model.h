#ifndef FSL_RUNNER_LOADED_MODEL_H_
#define FSL_RUNNER_LOADED_MODEL_H_

#include "fsl/runner/models.h"
#include "fsl/train/checkpoint.h"

namespace fsl {

struct LoadedModel {
  RunConfig config;       // with the input's size
  Checkpoint checkpoint;  // on the CPU, with exactly the learner's tensors
  std::vector<std::string> notes;  // see GivenWeights
};

absl::StatusOr<LoadedModel> LoadModel(const ModelChoice& choice,
                                      const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_RUNNER_LOADED_MODEL_H_
