// The arithmetic of image.h on single pixels, for the CPU and the GPU.

#ifndef FSL_DATA_PIXEL_H_
#define FSL_DATA_PIXEL_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fsl/kernels/portable.h"

namespace fsl {

struct Box {
  int top, left, height, width;
};

struct Jitter {
  enum Kind : uint8_t { kBrightness, kContrast, kSaturation, kHue };
  Kind kind;
  double amount;
};

template <typename T>
FSL_PORTABLE T Luma(const T* rgb) {
  return T(0.2989) * rgb[0] + T(0.587) * rgb[1] + T(0.114) * rgb[2];
}

template <typename T>
FSL_PORTABLE T ClampToUnit(T value) {
  return std::min(std::max(value, T{0}), T{1});
}

// Moves the pixel away from the grey level `anchor`.
template <typename T>
FSL_PORTABLE void Blend(T* rgb, T anchor, T factor) {
  for (int c = 0; c < 3; ++c) {
    rgb[c] = ClampToUnit(factor * rgb[c] + (1 - factor) * anchor);
  }
}

template <typename T>
FSL_PORTABLE void TurnHue(T* rgb, double turn) {
  // Hues are in sixths of the circle, and kept positive.
  const T shift = 6 * (turn - std::floor(turn)) + 6;
  const T high = std::max(std::max(rgb[0], rgb[1]), rgb[2]);
  const T chroma = high - std::min(std::min(rgb[0], rgb[1]), rgb[2]);
  if (chroma == 0) return;
  const int top = high == rgb[0] ? 0 : high == rgb[1] ? 1 : 2;
  const T hue =
      2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma + shift;
  for (int c = 0; c < 3; ++c) {
    T k = hue + (5 - 2 * c);
    k -= 6 * static_cast<int>(k / 6);
    rgb[c] = high - chroma * ClampToUnit(std::min(k, 4 - k));
  }
}

// Calls tap(input line, weight) for line i of `from` lines resized to `to`,
// bilinear and antialiased. The weights are not normalised.
template <typename Tap>
FSL_PORTABLE void TriangleTaps(int from, int to, int i, const Tap& tap) {
  const double zoom = static_cast<double>(from) / to;
  const double reach = std::max(zoom, 1.0), centre = (i + 0.5) * zoom;
  const int first = std::max(static_cast<int>(centre - reach), 0);
  for (int j = first; j < from && j + 0.5 < centre + reach; ++j) {
    const double weight = 1 - std::abs(j + 0.5 - centre) / reach;
    if (weight > 0) tap(j, weight);
  }
}

// The same for a Gaussian blur of `size` lines, with reflected borders.
template <typename Tap>
FSL_PORTABLE void GaussianTaps(int size, double sigma, int i, const Tap& tap) {
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  const int period = std::max(2 * size - 2, 1);
  for (int offset = -radius; offset <= radius; ++offset) {
    const double z = offset == 0 ? 0 : offset / sigma;
    const int folded = std::abs(i + offset) % period;
    tap(std::min(folded, period - folded), std::exp(-0.5 * z * z));
  }
}

}  // namespace fsl

#endif  // FSL_DATA_PIXEL_H_
