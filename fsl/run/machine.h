#ifndef FSL_RUN_MACHINE_H_
#define FSL_RUN_MACHINE_H_

#include <string>

#include "absl/status/statusor.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Sets this process up for training, and describes it; the caller adds the
// commit. `device` is "auto", "cpu", "cuda" or "cuda:N". With 0 threads it
// takes one for each core.
absl::StatusOr<Provenance> SetUpMachine(const std::string& device, int threads);

}  // namespace fsl

#endif  // FSL_RUN_MACHINE_H_
