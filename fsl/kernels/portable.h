// What code that is compiled for both the CPU and the GPU builds on. Such code
// includes no LibTorch, and takes its target as its first argument.

#ifndef FSL_KERNELS_PORTABLE_H_
#define FSL_KERNELS_PORTABLE_H_

#include <bit>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define FSL_PORTABLE __host__ __device__
#else
#define FSL_PORTABLE
#endif

namespace fsl {

struct Cpu {};
struct Cuda {
  void* stream;
};

// Unlike LibTorch's, it converts without a branch, so loops over it vectorise.
struct Bfloat16 {
  uint16_t bits;
};

// The type of the arithmetic on a stored T.
template <typename T>
using Wide = std::conditional_t<std::is_same_v<T, Bfloat16>, float, T>;

template <typename T>
FSL_PORTABLE T LoadWide(const T* from) {
  return *from;
}
FSL_PORTABLE inline float LoadWide(const Bfloat16* from) {
  return std::bit_cast<float>(uint32_t{from->bits} << 16);
}

template <typename T>
FSL_PORTABLE void StoreWide(T value, T* to) {
  *to = value;
}
FSL_PORTABLE inline void StoreWide(float value, Bfloat16* to) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t rounded = bits + 0x7fff + ((bits >> 16) & 1);  // ties to even
  to->bits = (value == value ? rounded : 0x7fc00000) >> 16;
}

FSL_PORTABLE constexpr int64_t CeilDivide(int64_t a, int64_t b) {
  return (a + b - 1) / b;
}

// A long sum is taken in at most this many parts, which are added in order. So
// it depends neither on the threads nor on their timing.
inline constexpr int64_t kMaxParts = 256;

FSL_PORTABLE constexpr int64_t Parts(int64_t terms) {
  return terms < 32 * kMaxParts ? CeilDivide(terms, 32) : kMaxParts;
}

}  // namespace fsl

#endif  // FSL_KERNELS_PORTABLE_H_
