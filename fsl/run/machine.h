#ifndef FSL_RUN_MACHINE_H_
#define FSL_RUN_MACHINE_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "fsl/kernels/gpu.h"
#include "fsl/tracking/records.h"

namespace fsl {

// "cpu" or "cuda:N". With "auto", the first GPU that can be used, or else the
// CPU.
absl::StatusOr<std::string> ChooseDevice(const std::string& asked,
                                         std::span<const Gpu> gpus);

// Sets this process up for training, and describes it; the caller adds the
// commit. `device` is "auto", "cpu", "cuda" or "cuda:N". With 0 threads it
// takes one for each core.
absl::StatusOr<Provenance> SetUpMachine(const std::string& device, int threads);

}  // namespace fsl

#endif  // FSL_RUN_MACHINE_H_
