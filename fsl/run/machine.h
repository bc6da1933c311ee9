#ifndef FSL_RUN_MACHINE_H_
#define FSL_RUN_MACHINE_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/kernels/gpu.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Each is "cpu" or "cuda:N". `asked` is a list with commas, or "auto"
// for every GPU that can be used, or else for the CPU.
absl::StatusOr<std::vector<std::string>> ChooseDevices(
    const std::string& asked, std::span<const Gpu> gpus);
// Among those that this process sees.
absl::StatusOr<std::vector<std::string>> ChooseDevices(
    const std::string& asked);

// The threads that a process takes by default.
int Cores();

// Sets this process up for training, and describes it; the caller adds the
// commit. It takes the first of ChooseDevices(device), and with 0 threads one
// for each core.
absl::StatusOr<Provenance> SetUpMachine(const std::string& device, int threads);

}  // namespace fsl

#endif  // FSL_RUN_MACHINE_H_
