#ifndef FSL_WORKFLOWS_LOADED_MODEL_H_
#define FSL_WORKFLOWS_LOADED_MODEL_H_

#include "fsl/weights/checkpoint.h"
#include "fsl/workflows/models.h"

namespace fsl {

struct LoadedModel {
  RunConfig config;       // with the input's size
  Checkpoint checkpoint;  // on the CPU, with exactly the learner's tensors
  std::vector<std::string> notes;  // see Pretrained
};

absl::StatusOr<LoadedModel> LoadModel(const ModelChoice& choice,
                                      const Workspace& workspace);

}  // namespace fsl

#endif  // FSL_WORKFLOWS_LOADED_MODEL_H_
