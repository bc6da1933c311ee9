#include <ATen/Context.h>
#include <ATen/cuda/CUDAContextLight.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

#include <cstdlib>
#include <memory>
#include <mutex>

#include "fsl/kernels/gpu.h"

namespace fsl {
namespace {

namespace allocator = c10::cuda::CUDACachingAllocator;

// A graph, and the stream that it is captured on; the default one cannot be.
// Destroying a graph frees its stream's cuBLAS workspace (pytorch#193402), so
// no two live graphs share a stream. Streams are used again, since each keeps a
// cache of its own.
class StreamGraph {
 public:
  explicit StreamGraph(c10::Device device) : stream_(Take(device.index())) {}
  StreamGraph(const StreamGraph&) = delete;
  StreamGraph& operator=(const StreamGraph&) = delete;
  ~StreamGraph() {
    graph_.reset();
    const std::scoped_lock lock(mutex);
    idle.emplace(stream_.device_index(), stream_);
  }

  c10::cuda::CUDAStream stream() const { return stream_; }
  at::cuda::CUDAGraph& graph() const { return *graph_; }

 private:
  // LibTorch's own pool hands out the same 32 streams in turn.
  static c10::cuda::CUDAStream Take(c10::DeviceIndex device) {
    const std::scoped_lock lock(mutex);
    if (const auto found = idle.extract(device)) return found.mapped();
    cudaStream_t stream = nullptr;
    C10_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return c10::cuda::getStreamFromExternal(stream, device);
  }

  static inline std::mutex mutex;
  static inline std::multimap<c10::DeviceIndex, c10::cuda::CUDAStream> idle;
  c10::cuda::CUDAStream stream_;
  std::unique_ptr<at::cuda::CUDAGraph> graph_ =
      std::make_unique<at::cuda::CUDAGraph>();
};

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
  const auto held = std::make_shared<StreamGraph>(device);
  const c10::cuda::CUDAStream side = held->stream();
  const c10::cuda::CUDAStreamGuard on_side(side);
  work();  // The libraries set themselves up for each stream.
  side.synchronize();
  // During a capture the allocator cannot free its cache to make room.
  allocator::emptyCache();

  at::cuda::CUDAGraph& graph = held->graph();
  const auto pool = at::cuda::graph_pool_handle();
  // This mode lets another thread go on prefetching.
  graph.capture_begin(pool, cudaStreamCaptureModeThreadLocal);
  try {
    work();
  } catch (...) {
    Abandon(graph, device, pool);
    throw;
  }
  graph.capture_end();
  return [held] { held->graph().replay(); };
}

int64_t FreeGpuBytes(c10::Device device) {
  const c10::cuda::CUDAGuard current(device);
  allocator::emptyCache();
  size_t free = 0, total = 0;
  C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
  return free;
}

Gpu DescribeGpu(c10::Device device) {
  const cudaDeviceProp& gpu = *at::cuda::getDeviceProperties(device.index());
  return {gpu.name, 10 * gpu.major + gpu.minor};
}

std::map<std::string, std::string> SetUpGpuLibraries() {
  at::Context& context = at::globalContext();
  // As PyTorch's defaults. The driver's own switch overrides any program's.
  const char* asked = std::getenv("NVIDIA_TF32_OVERRIDE");
  const bool tf32 = asked == nullptr || std::string_view(asked) != "0";
  context.setAllowTF32CuDNN(tf32);
  context.setAllowTF32CuBLAS(false);
  context.setBenchmarkCuDNN(false);
  context.setDeterministicCuDNN(true);
  return {{"cuda", std::to_string(CUDART_VERSION)},
          {"cudnn", std::to_string(at::Context::versionCuDNN()) +
                        " (deterministic, no benchmarking, " +
                        (tf32 ? "TF32 allowed)" : "no TF32)")}};
}

}  // namespace fsl
