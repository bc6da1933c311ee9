// What `fsl bench` times.

#ifndef FSL_COST_WORKLOADS_H_
#define FSL_COST_WORKLOADS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "fsl/proto/config.pb.h"

namespace fsl {

struct Workload {
  // What one step is.
  enum Kind : uint8_t {
    kTraining,     // with its sampling, augmentation and update
    kPretraining,  // likewise
    kHead,         // a learner on given features, forward and back
    kTest,         // all test episodes
    kTracking,     // the recording of one training step
  };

  std::string name;
  Kind kind;
  RunConfig config;
};

// At sizes for a CPU or at the papers', and in each precision that they have.
std::vector<Workload> Workloads(bool paper_sizes);

}  // namespace fsl

#endif  // FSL_COST_WORKLOADS_H_
