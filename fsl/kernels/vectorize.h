// Threads, and the run-time choice of the instruction set.

#ifndef FSL_KERNELS_VECTORIZE_H_
#define FSL_KERNELS_VECTORIZE_H_

#include <ATen/Parallel.h>
#include <ATen/Version.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <type_traits>

namespace fsl {

// How many floats a vector register holds.
template <int kLanes>
using Lanes = std::integral_constant<int, kLanes>;

namespace vectorize_internal {

template <typename Body>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"), gnu::flatten]] void
WithAvx512(const Body& body) {
  body(Lanes<16>());
}

template <typename Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void WithAvx2(const Body& body) {
  body(Lanes<8>());
}

inline int WidestLanes() {
  const std::string capability = at::get_cpu_capability();
  return capability == "AVX512" ? 16 : capability == "AVX2" ? 8 : 4;
}

}  // namespace vectorize_internal

// Calls body(lanes), compiled for the instruction set that LibTorch has chosen.
template <typename Body>
void Vectorized(const Body& body) {
  static const int kLanes = vectorize_internal::WidestLanes();
  if (kLanes == 16) {
    vectorize_internal::WithAvx512(body);
  } else if (kLanes == 8) {
    vectorize_internal::WithAvx2(body);
  } else {
    body(Lanes<4>());
  }
}

// Likewise body(lanes, 0), ..., body(lanes, count - 1), each on the first of
// LibTorch's threads that is free.
template <typename Body>
void VectorizedFor(int64_t count, const Body& body) {
  std::atomic<int64_t> next = 0;
  const int64_t workers = std::min<int64_t>(count, at::get_num_threads());
  at::parallel_for(0, workers, 1, [&](int64_t /*begin*/, int64_t /*end*/) {
    Vectorized([&](auto lanes) {
      for (int64_t i = next++; i < count; i = next++) body(lanes, i);
    });
  });
}

}  // namespace fsl

#endif  // FSL_KERNELS_VECTORIZE_H_
