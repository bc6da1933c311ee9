// A backbone's weights from outside, in a safetensors file.

#ifndef FSL_TRAIN_GIVEN_WEIGHTS_H_
#define FSL_TRAIN_GIVEN_WEIGHTS_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/nn/model.h"

namespace fsl {

struct GivenWeights {
  Model backbone;
  std::string digest;  // of the file
};

// Reads every tensor of `backbone` from a file of at most 4 GiB. There a name
// may begin with "module.", "backbone." or "encoder.". The classifier
// ("head.*", "fc.*") and batch norm's counters are ignored, and any other
// mismatch of names or shapes is an error.
absl::StatusOr<GivenWeights> ReadGivenWeights(const std::filesystem::path& file,
                                              const Model& backbone);

}  // namespace fsl

#endif  // FSL_TRAIN_GIVEN_WEIGHTS_H_
