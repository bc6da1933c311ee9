#include <ATen/Context.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

#include <memory>

#include "fsl/kernels/gpu.h"

namespace fsl {
namespace {

namespace allocator = c10::cuda::CUDACachingAllocator;

// The default stream cannot be captured. Always the same other one, since each
// has a cache and workspaces of its own.
c10::cuda::CUDAStream CaptureStream(c10::Device device) {
  static std::map<int, c10::cuda::CUDAStream> streams;
  return streams.try_emplace(device.index(), c10::cuda::getStreamFromPool())
      .first->second;
}

// A spoilt capture throws before it has left the allocator's pool.
void Abandon(at::cuda::CUDAGraph& graph, c10::Device device,
             c10::MempoolId_t pool) {
  try {
    graph.capture_end();
  } catch (const c10::Error&) {
    allocator::endAllocateToPool(device.index(), pool);
  }
}

}  // namespace

void LaunchOnGpu(c10::Device device, const std::function<void(Cuda)>& launch) {
  const c10::cuda::CUDAGuard current(device);
  launch({c10::cuda::getCurrentCUDAStream().stream()});
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

std::function<void()> CaptureGraph(c10::Device device,
                                   const std::function<void()>& work) {
  const c10::cuda::CUDAGuard current(device);
  c10::cuda::getCurrentCUDAStream().synchronize();
  const c10::cuda::CUDAStream side = CaptureStream(device);
  const c10::cuda::CUDAStreamGuard on_side(side);
  work();  // The libraries set themselves up for each stream.
  side.synchronize();
  // During a capture the allocator cannot free its cache to make room.
  allocator::emptyCache();

  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  const auto pool = at::cuda::graph_pool_handle();
  // This mode lets another thread go on prefetching.
  graph->capture_begin(pool, cudaStreamCaptureModeThreadLocal);
  try {
    work();
  } catch (...) {
    Abandon(*graph, device, pool);
    throw;
  }
  graph->capture_end();
  return [graph] { graph->replay(); };
}

int64_t FreeGpuBytes(c10::Device device) {
  const c10::cuda::CUDAGuard current(device);
  allocator::emptyCache();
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
