// All that needs CUDA's own headers. A build without them sees no GPU, and so
// never calls these.

#ifndef FSL_KERNELS_GPU_H_
#define FSL_KERNELS_GPU_H_

#include <c10/core/Device.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "fsl/kernels/portable.h"

namespace fsl {

// Calls `launch` with LibTorch's current stream, and throws if a launch failed.
void LaunchOnGpu(c10::Device device, const std::function<void(Cuda)>& launch);

// Records what `work` launches, and returns what launches it again on the same
// memory. `work` is called twice, and must not wait for the device.
std::function<void()> CaptureGraph(c10::Device device,
                                   const std::function<void()>& work);

int64_t FreeGpuBytes(c10::Device device);

struct Gpu {
  std::string name;
  int capability = 0;  // 75 for sm_75
};
Gpu DescribeGpu(c10::Device device);

// Makes the libraries deterministic, with TF32 in convolutions alone. Returns
// their versions and those settings.
std::map<std::string, std::string> SetUpGpuLibraries();

}  // namespace fsl

#endif  // FSL_KERNELS_GPU_H_
