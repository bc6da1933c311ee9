// Run-time choice of the instruction set for plain loops.

#ifndef FSL_KERNELS_VECTORIZE_H_
#define FSL_KERNELS_VECTORIZE_H_

#include <ATen/Parallel.h>
#include <ATen/Version.h>

#include <cstdint>
#include <string>

namespace fsl {
namespace vectorize_internal {

template <typename Body>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"), gnu::flatten]] void
WithAvx512(const Body& body, int64_t i) {
  body(i);
}

template <typename Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void WithAvx2(const Body& body,
                                                        int64_t i) {
  body(i);
}

}  // namespace vectorize_internal

// Calls body(0), ..., body(count - 1) on LibTorch's threads, compiled for the
// instruction set that LibTorch itself has chosen.
template <typename Body>
void VectorizedFor(int64_t count, const Body& body) {
  static const std::string kCapability = at::get_cpu_capability();
  at::parallel_for(0, count, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      if (kCapability == "AVX512") {
        vectorize_internal::WithAvx512(body, i);
      } else if (kCapability == "AVX2") {
        vectorize_internal::WithAvx2(body, i);
      } else {
        body(i);
      }
    }
  });
}

}  // namespace fsl

#endif  // FSL_KERNELS_VECTORIZE_H_
