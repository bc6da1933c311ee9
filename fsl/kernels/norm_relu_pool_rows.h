// The arithmetic of NormReluPool, on rows of pixels whose channels are
// adjacent. T is the stored type and A the type of the arithmetic.
//
// Batch norm is monotonic in each channel, so a window's winner is known before
// the moments are: its largest input under a positive scale, else its smallest.
// Only the winners, a quarter of the map, are normalised.

#ifndef FSL_KERNELS_NORM_RELU_POOL_ROWS_H_
#define FSL_KERNELS_NORM_RELU_POOL_ROWS_H_

#include <bit>
#include <cmath>
#include <cstdint>

namespace fsl::rows {

// Unlike LibTorch's, it converts without a branch, so loops over it vectorise.
struct Bfloat16 {
  uint16_t bits;
};

template <typename T>
T Load(const T* from) {
  return *from;
}
inline float Load(const Bfloat16* from) {
  return std::bit_cast<float>(uint32_t{from->bits} << 16);
}

template <typename T>
void Store(T value, T* to) {
  *to = value;
}
inline void Store(float value, Bfloat16* to) {
  const auto bits = std::bit_cast<uint32_t>(value);
  to->bits = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;  // ties to even
}

struct Row {
  int64_t pixels;
  int64_t channels;
};

// Adds x - pivot to `sum`, and its square to `squares`.
template <typename T, typename A>
void AddMoments(Row row, const T* x, const T* pivot, A* sum, A* squares) {
  for (int64_t p = 0; p < row.pixels; ++p, x += row.channels) {
#pragma omp simd
    for (int64_t c = 0; c < row.channels; ++c) {
      const A offset = Load(x + c) - Load(pivot + c);
      sum[c] += offset;
      squares[c] += offset * offset;
    }
  }
}

// From the two rows that start at `x`. `sign` is the scale's, 1 or -1.
template <typename T, typename A>
void PickWinners(Row row, const T* x, const A* sign, T* winners) {
  const int64_t right = row.channels;
  const int64_t down = row.pixels * row.channels;
  const auto larger = [](A a, A b) { return a > b || std::isnan(a) ? a : b; };
  for (int64_t p = 0; p < row.pixels / 2; ++p) {
#pragma omp simd
    for (int64_t c = 0; c < row.channels; ++c) {
      const A s = sign[c];
      const A top = larger(s * Load(x + c), s * Load(x + c + right));
      const A bottom =
          larger(s * Load(x + c + down), s * Load(x + c + down + right));
      Store(s * larger(top, bottom), winners + c);
    }
    x += 2 * right;
    winners += right;
  }
}

// y = relu((winner - mean) slope + shift), keeping NaN.
template <typename T, typename A>
void Activate(Row row, const T* winners, const A* mean, const A* slope,
              const A* shift, T* y) {
  for (int64_t i = 0; i < row.pixels * row.channels; i += row.channels) {
#pragma omp simd
    for (int64_t c = 0; c < row.channels; ++c) {
      const A value = (Load(winners + i + c) - mean[c]) * slope[c] + shift[c];
      Store(value < 0 ? A{0} : value, y + i + c);
    }
  }
}

// The pooled side of the backward pass, from some pixel on.
template <typename T>
struct Pooled {
  const T* winners;
  const T* y;
  const T* dy;

  Pooled operator+(int64_t i) const { return {winners + i, y + i, dy + i}; }
  // The gradient before the ReLU.
  auto Gradient(int64_t i) const {
    const auto gradient = Load(dy + i);
    return Load(y + i) > 0 ? gradient : 0;
  }
};

// Adds the gradient to `sum`, and its product with winner - mean to `products`.
template <typename T, typename A>
void AddGradients(Row row, Pooled<T> pooled, const A* mean, A* sum,
                  A* products) {
  for (int64_t i = 0; i < row.pixels * row.channels; i += row.channels) {
#pragma omp simd
    for (int64_t c = 0; c < row.channels; ++c) {
      const A gradient = pooled.Gradient(i + c);
      sum[c] += gradient;
      products[c] += gradient * (Load(pooled.winners + i + c) - mean[c]);
    }
  }
}

// dx = x gain + offset, through the moments, + slope gradient at a winner.
template <typename A>
struct Coefficients {
  const A* gain;
  const A* offset;
  const A* slope;
};

// For pixels that no window covers.
template <typename T, typename A>
void BackThroughMoments(Row row, const T* x, Coefficients<A> k, T* dx) {
  for (int64_t i = 0; i < row.pixels * row.channels; i += row.channels) {
#pragma omp simd
    for (int64_t c = 0; c < row.channels; ++c) {
      Store(Load(x + i + c) * k.gain[c] + k.offset[c], dx + i + c);
    }
  }
}

// For the windows of the two rows that start at `x`. Of equal inputs the first
// wins, as in LibTorch.
template <typename T, typename A>
void BackThroughWindows(Row row, const T* x, Pooled<T> pooled,
                        Coefficients<A> k, T* dx) {
  const int64_t right = row.channels;
  const int64_t down = row.pixels * row.channels;
  for (int64_t p = 0; p < row.pixels / 2; ++p) {
#pragma omp simd
    for (int64_t c = 0; c < row.channels; ++c) {
      const A winner = Load(pooled.winners + p * right + c);
      A unspent = pooled.Gradient(p * right + c) * k.slope[c];
      const auto visit = [&](int64_t i) {
        const A value = Load(x + i);
        const A share = value == winner ? unspent : A{0};
        unspent -= share;
        Store(value * k.gain[c] + k.offset[c] + share, dx + i);
      };
      const int64_t corner = 2 * p * right + c;
      visit(corner);
      visit(corner + right);
      visit(corner + down);
      visit(corner + down + right);
    }
  }
}

}  // namespace fsl::rows

#endif  // FSL_KERNELS_NORM_RELU_POOL_ROWS_H_
