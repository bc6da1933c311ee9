#include <stdexcept>

#include "fsl/kernels/gpu.h"

namespace fsl {
namespace {

[[noreturn]] void Refuse() {
  throw std::logic_error("this build has no CUDA. Build with --config=cuda.");
}

}  // namespace

void LaunchOnGpu(c10::Device /*device*/,
                 const std::function<void(Cuda)>& /*launch*/) {
  Refuse();
}

std::function<void()> CaptureGraph(c10::Device /*device*/,
                                   const std::function<void()>& /*work*/) {
  Refuse();
}

int64_t FreeGpuBytes(c10::Device /*device*/) { Refuse(); }
Gpu DescribeGpu(c10::Device /*device*/) { Refuse(); }
std::map<std::string, std::string> SetUpGpuLibraries() { Refuse(); }

}  // namespace fsl
