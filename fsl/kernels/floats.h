// A vector register of floats, for code that Vectorized calls.

#ifndef FSL_KERNELS_FLOATS_H_
#define FSL_KERNELS_FLOATS_H_

#include <cstdint>
#include <cstring>
#include <utility>

#include "fsl/kernels/portable.h"

namespace fsl {

template <typename T, int kLanes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
  typedef T Type __attribute__((vector_size(sizeof(T) * kLanes)));
};

template <int kLanes>
using Floats = VectorOf<float, kLanes>::Type;

template <int kLanes>
Floats<kLanes> LoadFloats(const float* from) {
  Floats<kLanes> values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

// A bfloat16 is the upper half of a float.
template <int kLanes>
Floats<kLanes> LoadFloats(const Bfloat16* from) {
  typename VectorOf<uint16_t, kLanes>::Type halves;
  std::memcpy(&halves, from, sizeof halves);
  return [&]<int... kHalf>(std::integer_sequence<int, kHalf...>) {
    return __builtin_bit_cast(
        Floats<kLanes>,
        __builtin_shufflevector(decltype(halves){}, halves,
                                (kHalf % 2 * kLanes + kHalf / 2)...));
  }(std::make_integer_sequence<int, 2 * kLanes>());
}

template <typename V>
void StoreFloats(V values, float* to) {
  std::memcpy(to, &values, sizeof values);
}

// Ties round to even. A NaN that the CPU has made stays one.
template <typename V>
void StoreFloats(V values, Bfloat16* to) {
  constexpr int kLanes = sizeof values / sizeof(float);
  using Halves = VectorOf<uint16_t, kLanes>::Type;
  using Words = VectorOf<uint32_t, kLanes>::Type;
  const auto bits = __builtin_bit_cast(Words, values);
  const Halves halves = __builtin_convertvector(
      (bits + 0x7fff + ((bits >> 16) & 1)) >> 16, Halves);
  std::memcpy(to, &halves, sizeof halves);
}

template <int kLanes>
using Ints = VectorOf<int32_t, kLanes>::Type;

// Lane i of the result is lane indices[i] of `values`, modulo their number.
template <typename V, typename Indices>
V Permute(V values, Indices indices) {
#ifdef __clang__
  return __builtin_shufflevector(values, indices);
#else
  return __builtin_shuffle(values, indices);
#endif
}

// Lane i of the result is lane kIndex(i, lanes) of a followed by b.
template <int (*kIndex)(int, int), typename V>
V Shuffle(V a, V b) {
  constexpr int kLanes = sizeof a / sizeof(float);
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    return __builtin_shufflevector(a, b, kIndex(kLane, kLanes)...);
  }(std::make_integer_sequence<int, kLanes>());
}

}  // namespace fsl

#endif  // FSL_KERNELS_FLOATS_H_
