// What a backbone costs on this machine, by trying it on a few images.

#ifndef FSL_COST_TRIAL_H_
#define FSL_COST_TRIAL_H_

#include <string>

#include "fsl/proto/config.pb.h"

namespace fsl {

struct Trial {
  // For each image of a forward and a backward pass: the time, and the tensors'
  // memory at its peak.
  double seconds = 0;
  double bytes = 0;
  double weight_bytes = 0;
  double forward_seconds = 0;  // for each image at test
};

// Takes a few seconds at most for the papers' backbones.
Trial TryBackbone(const RunConfig& config, const std::string& device);

}  // namespace fsl

#endif  // FSL_COST_TRIAL_H_
