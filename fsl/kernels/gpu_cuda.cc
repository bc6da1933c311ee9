#include <ATen/Context.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

#include <memory>

#include "fsl/kernels/gpu.h"

namespace fsl {

void LaunchOnGpu(c10::Device device, const std::function<void(Cuda)>& launch) {
  const c10::cuda::CUDAGuard current(device);
  launch({c10::cuda::getCurrentCUDAStream().stream()});
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

std::function<void()> CaptureGraph(c10::Device device,
                                   const std::function<void()>& work) {
  const c10::cuda::CUDAGuard current(device);
  c10::cuda::getCurrentCUDAStream().synchronize();
  // The default stream cannot be captured.
  const c10::cuda::CUDAStream side = c10::cuda::getStreamFromPool();
  const c10::cuda::CUDAStreamGuard on_side(side);
  work();  // The libraries set themselves up for each stream.
  side.synchronize();

  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  // This mode lets another thread go on prefetching.
  graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
  try {
    work();
  } catch (...) {
    graph->capture_end();
    throw;
  }
  graph->capture_end();
  return [graph] { graph->replay(); };
}

int64_t FreeGpuBytes(c10::Device device) {
  const c10::cuda::CUDAGuard current(device);
  size_t free = 0, total = 0;
  C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
  return free;
}

std::string GpuName(c10::Device device) {
  return at::cuda::getDeviceProperties(device.index())->name;
}

std::map<std::string, std::string> SetUpGpuLibraries() {
  at::Context& context = at::globalContext();
  context.setAllowTF32CuDNN(false);
  context.setAllowTF32CuBLAS(false);
  context.setBenchmarkCuDNN(false);
  context.setDeterministicCuDNN(true);
  return {{"cuda", std::to_string(CUDART_VERSION)},
          {"cudnn", std::to_string(at::Context::versionCuDNN()) +
                        " (deterministic, no benchmarking, no TF32)"}};
}

}  // namespace fsl
