// The loops of a portable kernel, over sites and the lanes of each. Lanes
// are adjacent in memory, and become vector lanes on the CPU and threads on the
// GPU. `sites` has size() and operator[]. A body is a lambda `[=] FSL_KERNEL
// (...)`.
//
// A source that includes this file is compiled once for each Target.

#ifndef FSL_KERNELS_LAUNCH_H_
#define FSL_KERNELS_LAUNCH_H_

#include <cstdint>

#include "fsl/kernels/portable.h"

#ifdef __CUDACC__
#define FSL_KERNEL __device__
#else
#define FSL_KERNEL
#include "fsl/kernels/vectorize.h"
#endif

namespace fsl {

// Sites that are just numbers.
struct Count {
  FSL_PORTABLE int64_t size() const { return count; }
  FSL_PORTABLE int64_t operator[](int64_t i) const { return i; }

  int64_t count;
};

// One lane's running sums.
template <typename A>
struct Tally {
  FSL_PORTABLE A& operator[](int sum) const { return first[sum * stride]; }

  A* first;
  int64_t stride;
};

// kSums sums for each lane, in parts: [parts, kSums, lanes].
template <typename A, int kSums>
struct PartialSums {
  FSL_PORTABLE Tally<A> Part(int64_t part, int64_t lane) const {
    return {data + part * kSums * lanes + lane, lanes};
  }
  // Adds every `step`th part, from `first` on, to kSums totals.
  FSL_PORTABLE void AddParts(int first, int step, int64_t lane,
                             double* totals) const {
    for (int64_t part = first; part < parts; part += step) {
      for (int sum = 0; sum < kSums; ++sum)
        totals[sum] += Part(part, lane)[sum];
    }
  }

  A* data;
  int64_t parts, lanes;
};

// On a GPU a block takes each part, and divides its sites among this many rows
// of threads. So a channel has up to kMaxParts kSlices threads.
inline constexpr int kSlices = 16;

// One such thread's share of a Sum, added to `own`.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <typename Sites, typename A, typename Body>
FSL_PORTABLE void SumSlice(const Sites& sites, int64_t parts, int64_t part,
                           int slice, int64_t lane, Tally<A> own,
                           const Body& body) {
  const int64_t end = (part + 1) * sites.size() / parts;
  for (int64_t i = part * sites.size() / parts + slice; i < end; i += kSlices)
    body(sites[i], lane, own);
}

#ifdef __CUDACC__

using Target = Cuda;

namespace launch_internal {

// The bounds leave registers for a second block on each multiprocessor.
template <typename Body>
__global__ void __launch_bounds__(256, 2)
    Kernel(int64_t rows, int64_t lanes, Body body) {
  const int64_t row = int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
  if (row >= rows) return;
#pragma unroll 1  // It nearly always runs once, and unrolling costs a division.
  for (int64_t lane = blockIdx.y * blockDim.x + threadIdx.x; lane < lanes;
       lane += gridDim.y * blockDim.x) {
    body(row, lane);
  }
}

template <typename Body>
void Launch(Cuda cuda, int64_t rows, int64_t lanes, const Body& body) {
  if (rows == 0 || lanes == 0) return;
  const dim3 block(64, 4);
  const int64_t across = CeilDivide(lanes, block.x);
  const dim3 grid(CeilDivide(rows, block.y), across < 65535 ? across : 65535);
  Kernel<<<grid, block, 0, static_cast<cudaStream_t>(cuda.stream)>>>(
      rows, lanes, body);
}

template <typename Sites, typename Body>
struct AtSite {
  __device__ void operator()(int64_t i, int64_t lane) const {
    body(sites[i], lane);
  }

  Sites sites;
  Body body;
};

inline constexpr int kWarp = 32;

// Adds all slices' sums in order, so that they do not depend on timing. The
// first slice gets the result, and true.
template <typename A, int kSums>
__device__ bool AddSlices(A (&own)[kSums]) {
  __shared__ A slices[kSlices][kSums][kWarp];
  for (int sum = 0; sum < kSums; ++sum)
    slices[threadIdx.y][sum][threadIdx.x] = own[sum];
  __syncthreads();
  if (threadIdx.y != 0) return false;
  for (int slice = 1; slice < kSlices; ++slice) {
    for (int sum = 0; sum < kSums; ++sum)
      own[sum] += slices[slice][sum][threadIdx.x];
  }
  return true;
}

template <typename Sites, typename A, int kSums, typename Body>
__global__ void __launch_bounds__(kWarp* kSlices)
    SumKernel(Sites sites, PartialSums<A, kSums> sums, Body body) {
  const int64_t part = blockIdx.y;
  const int64_t lane = int64_t{blockIdx.x} * kWarp + threadIdx.x;
  A own[kSums] = {};
  if (lane < sums.lanes) {
    SumSlice(sites, sums.parts, part, threadIdx.y, lane, Tally<A>{own, 1},
             body);
  }
  if (!AddSlices(own) || lane >= sums.lanes) return;
  for (int sum = 0; sum < kSums; ++sum) sums.Part(part, lane)[sum] = own[sum];
}

template <typename A, int kSums, typename Body>
__global__ void __launch_bounds__(kWarp* kSlices)
    TotalKernel(PartialSums<A, kSums> sums, Body body) {
  const int64_t lane = int64_t{blockIdx.x} * kWarp + threadIdx.x;
  double totals[kSums] = {};
  if (lane < sums.lanes) sums.AddParts(threadIdx.y, kSlices, lane, totals);
  if (AddSlices(totals) && lane < sums.lanes) body(lane, totals);
}

}  // namespace launch_internal

template <typename Sites, typename Body>
void ForEach(Cuda cuda, const Sites& sites, int64_t lanes, const Body& body) {
  launch_internal::Launch(cuda, sites.size(), lanes,
                          launch_internal::AtSite<Sites, Body>{sites, body});
}

template <typename Sites, typename A, int kSums, typename Body>
void Sum(Cuda cuda, const Sites& sites, PartialSums<A, kSums> sums,
         const Body& body) {
  using launch_internal::kWarp;
  if (sums.parts == 0 || sums.lanes == 0) return;
  const dim3 grid(CeilDivide(sums.lanes, kWarp), sums.parts);
  launch_internal::SumKernel<<<grid, dim3(kWarp, kSlices), 0,
                               static_cast<cudaStream_t>(cuda.stream)>>>(
      sites, sums, body);
}

template <typename A, int kSums, typename Body>
void ForTotals(Cuda cuda, PartialSums<A, kSums> sums, const Body& body) {
  using launch_internal::kWarp;
  if (sums.lanes == 0) return;
  launch_internal::
      TotalKernel<<<CeilDivide(sums.lanes, kWarp), dim3(kWarp, kSlices), 0,
                    static_cast<cudaStream_t>(cuda.stream)>>>(sums, body);
}

#else

using Target = Cpu;

// Calls body(site, lane) for all, in any order.
template <typename Sites, typename Body>
void ForEach(Cpu /*cpu*/, const Sites& sites, int64_t lanes, const Body& body) {
  const int64_t parts = Parts(sites.size());
  VectorizedFor(parts, [&](auto /*lanes*/, int64_t part) {
    const Body own = body;  // which no store can change
    const int64_t end = (part + 1) * sites.size() / parts, count = lanes;
    for (int64_t i = part * sites.size() / parts; i < end; ++i) {
      const auto site = sites[i];
#pragma GCC ivdep
      for (int64_t lane = 0; lane < count; ++lane) own(site, lane);
    }
  });
}

// Fills `sums` with what body(site, lane, tally) adds to its tally.
template <typename Sites, typename A, int kSums, typename Body>
void Sum(Cpu /*cpu*/, const Sites& sites, PartialSums<A, kSums> sums,
         const Body& body) {
  VectorizedFor(sums.parts, [&](auto /*lanes*/, int64_t part) {
    const Body own = body;
    const int64_t end = (part + 1) * sites.size() / sums.parts;
    const auto [first, lanes] = sums.Part(part, 0);
    std::fill_n(first, kSums * lanes, 0);
    for (int64_t i = part * sites.size() / sums.parts; i < end; ++i) {
      const auto site = sites[i];
#pragma GCC ivdep
      for (int64_t lane = 0; lane < lanes; ++lane) {
        own(site, lane, Tally<A>{first + lane, lanes});
      }
    }
  });
}

// Calls body(lane, totals), with that lane's sums over all parts.
template <typename A, int kSums, typename Body>
void ForTotals(Cpu cpu, PartialSums<A, kSums> sums, const Body& body) {
  ForEach(cpu, Count{1}, sums.lanes, [=](int64_t /*site*/, int64_t lane) {
    double totals[kSums] = {};
    sums.AddParts(0, 1, lane, totals);
    body(lane, totals);
  });
}

#endif

}  // namespace fsl

#endif  // FSL_KERNELS_LAUNCH_H_
