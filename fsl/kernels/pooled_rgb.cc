// Each task is one group of one image, and each lane one output channel.

#include <cstring>
#include <vector>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/floats.h"
#include "fsl/kernels/vectorize.h"

namespace fsl {
namespace {

// An image within a border of zeros, as [y, x, colour, 4]: each pixel's value,
// and those to its right, below it, and below to its right.
class Windows {
 public:
  template <typename T>
  Windows(const Conv3x3& n, const T* x, int64_t task)
      : n_(n), line_(12 * (n.width + 2)) {
    const int64_t group = task % n.groups, image = task / n.groups;
    x += 3 * (image * n.height * n.width * n.groups + group);
    first_ =
        (image * (n.height / 2) * (n.width / 2) * n.groups + group) * n.out;
    const int64_t line = line_ / 4;
    thread_local std::vector<float> padded, squares;
    padded.assign(line * (n.height + 2) + 3, 0);
    for (int64_t y = 0; y < n.height; ++y) {
      float* to = &padded[(y + 1) * line + 3];
      for (int64_t i = 0; i < n.width; ++i, x += 3 * n.groups) {
        for (int colour = 0; colour < 3; ++colour) *to++ = LoadWide(x + colour);
      }
    }
    squares.resize(line_ * (n.height + 1) + 16);  // whole vectors are read
    const float* __restrict from = padded.data();
    float* __restrict to = squares.data();
#pragma omp simd
    for (int64_t i = 0; i < line * (n.height + 1); ++i) {
      to[4 * i] = from[i];
      to[4 * i + 1] = from[i + 3];
      to[4 * i + 2] = from[i + line];
      to[4 * i + 3] = from[i + line + 3];
    }
    values_ = to;
  }

  // Calls visit(a window's values, its place in y) for each window of a row.
  template <typename Visit>
  void ForRow(int64_t row, const Visit& visit) const {
    const int64_t columns = n_.width / 2, step = n_.groups * n_.out;
    for (int64_t i = 0; i < columns; ++i) {
      visit(values_ + 2 * row * line_ + 24 * i,
            first_ + (row * columns + i) * step);
    }
  }

  // Where a window has its four values for a filter's tap.
  int64_t Offset(int colour, int y, int x) const {
    return y * line_ + 12 * x + 4 * colour;
  }

 private:
  Conv3x3 n_;
  int64_t line_, first_;
  const float* values_;
};

template <int kLanes>
Ints<kLanes> LoadWinners(const uint8_t* from) {
  int32_t wide[kLanes];
#pragma omp simd
  for (int i = 0; i < kLanes; ++i) wide[i] = from[i];
  return __builtin_bit_cast(Ints<kLanes>, wide);
}

// kVectors vectors of one window's outputs.
template <int kLanes, int kVectors, typename T>
void PoolWindow(const Windows& windows, const float* window,
                const float* filters, int64_t stride, T* y, uint8_t* winners) {
  Floats<kLanes> sums[4 * kVectors] = {};
  for (int colour = 0; colour < 3; ++colour) {
    for (int row = 0; row < 3; ++row) {
#pragma GCC unroll 3
      for (int x = 0; x < 3; ++x, filters += stride) {
        const float* four = window + windows.Offset(colour, row, x);
#pragma GCC unroll 16
        for (int i = 0; i < 4 * kVectors; ++i)
          sums[i] += four[i % 4] * LoadFloats<kLanes>(filters + i / 4 * kLanes);
      }
    }
  }
#pragma GCC unroll 4
  for (int v = 0; v < kVectors; ++v) {
    Floats<kLanes> best = sums[4 * v];
    Ints<kLanes> winner = {};
#pragma GCC unroll 3
    for (int k = 1; k < 4; ++k) {
      winner = sums[4 * v + k] > best ? k : winner;
      best = sums[4 * v + k] > best ? sums[4 * v + k] : best;
    }
    best += LoadFloats<kLanes>(filters + v * kLanes);
    StoreFloats(best <= 0 ? 0 : best, y + v * kLanes);
    const auto bytes =
        __builtin_convertvector(best <= 0 ? kNoWinner : winner,
                                typename VectorOf<uint8_t, kLanes>::Type);
    std::memcpy(winners + v * kLanes, &bytes, kLanes);
  }
}

// The channels from `c` on, in the widest blocks that the registers hold.
template <int kLanes, int kVectors = kLanes == 16 ? 4 : 2, typename T>
void PoolRow(const Windows& windows, int64_t row, int64_t out,
             const float* filters, T* y, uint8_t* winners, int64_t c = 0) {
  for (; c + kVectors * kLanes <= out; c += kVectors * kLanes) {
    windows.ForRow(row, [&](const float* window, int64_t at) {
      PoolWindow<kLanes, kVectors>(windows, window, filters + c, out,
                                   y + at + c, winners + at + c);
    });
  }
  if constexpr (kVectors > 1)
    PoolRow<kLanes, kVectors / 2>(windows, row, out, filters, y, winners, c);
}

}  // namespace

template <typename T>
void PooledRgbOutput(const Conv3x3& n, const T* x, const float* filters, T* y,
                     uint8_t* winners) {
  VectorizedFor(n.images * n.groups, [&](auto lanes, int64_t task) {
    const Windows windows(n, x, task);
    const float* own = filters + task % n.groups * kPatchSize * n.out;
    for (int64_t row = 0; row < n.height / 2; ++row)
      PoolRow<lanes>(windows, row, n.out, own, y, winners);
  });
}

template <typename T>
void PooledRgbAtWinners(const Conv3x3& n, const T* x, const float* filters,
                        const uint8_t* winners, T* y) {
  VectorizedFor(n.images * n.groups, [&](auto lanes, int64_t task) {
    const Windows windows(n, x, task);
    const float* own = filters + task % n.groups * kPatchSize * n.out;
    const auto output = [&](const float* window, int64_t at) {
      for (int64_t c = 0; c < n.out; c += lanes) {
        const auto winner = LoadWinners<lanes>(winners + at + c);
        Floats<lanes> sums[3] = {LoadFloats<lanes>(own + kTaps * n.out + c)};
#pragma GCC unroll 27
        for (int tap = 0; tap < kTaps; ++tap) {
          const auto four = LoadFloats<lanes>(
              window + windows.Offset(tap / 9, tap / 3 % 3, tap % 3));
          sums[tap % 3] +=
              Permute(four, winner) * LoadFloats<lanes>(own + tap * n.out + c);
        }
        StoreFloats(winner == kNoWinner ? 0 : sums[0] + sums[1] + sums[2],
                    y + at + c);
      }
    };
    for (int64_t row = 0; row < n.height / 2; ++row)
      windows.ForRow(row, output);
  });
}

template <typename T>
void PooledRgbGradient(const Conv3x3& n, const T* x, const T* dy,
                       const uint8_t* winners, float* parts) {
  VectorizedFor(n.images * n.groups, [&](auto lanes, int64_t task) {
    // As many taps at a time as the registers hold.
    constexpr int kAtOnce = lanes == 16 ? kTaps : 9;
    const Windows windows(n, x, task);
    float* own = parts + task * kPatchSize * n.out;
    std::fill_n(own, kPatchSize * n.out, 0);
    const auto add = [&](int64_t row, int64_t c, int first) {
      Floats<lanes> sums[kAtOnce] = {}, bias = {};
      // Zen 5 does not foresee these strided reads, and waits for each.
      const int64_t below =
          row + 1 < n.height / 2 ? n.width / 2 * n.groups * n.out : 0;
      windows.ForRow(row, [&](const float* window, int64_t at) {
        __builtin_prefetch(dy + at + c + below);
        __builtin_prefetch(winners + at + c + below);
        const auto winner = LoadWinners<lanes>(winners + at + c);
        const auto g = winner == kNoWinner ? 0 : LoadFloats<lanes>(dy + at + c);
        bias += g;
#pragma GCC unroll 27
        for (int i = 0; i < kAtOnce; ++i) {
          const auto four = LoadFloats<lanes>(
              window + windows.Offset(first / 9 + i / 9, i / 3 % 3, i % 3));
          sums[i] += g * Permute(four, winner);
        }
      });
      const auto keep = [&](int tap, Floats<lanes> sum) {
        float* to = own + tap * n.out + c;
        StoreFloats(LoadFloats<lanes>(to) + sum, to);
      };
#pragma GCC unroll 27
      for (int i = 0; i < kAtOnce; ++i) keep(first + i, sums[i]);
      if (first == 0) keep(kTaps, bias);
    };
    for (int64_t row = 0; row < n.height / 2; ++row) {
      for (int64_t c = 0; c < n.out; c += lanes) {
        for (int first = 0; first < kTaps; first += kAtOnce) add(row, c, first);
      }
    }
  });
}

template void PooledRgbOutput(const Conv3x3&, const float*, const float*,
                              float*, uint8_t*);
template void PooledRgbAtWinners(const Conv3x3&, const float*, const float*,
                                 const uint8_t*, float*);
template void PooledRgbGradient(const Conv3x3&, const float*, const float*,
                                const uint8_t*, float*);
template void PooledRgbOutput(const Conv3x3&, const Bfloat16*, const float*,
                              Bfloat16*, uint8_t*);
template void PooledRgbAtWinners(const Conv3x3&, const Bfloat16*, const float*,
                                 const uint8_t*, Bfloat16*);
template void PooledRgbGradient(const Conv3x3&, const Bfloat16*,
                                const Bfloat16*, const uint8_t*, float*);

}  // namespace fsl
