// Between maps or filters and Winograd's domain, where a convolution is 36
// products of panels.

#ifndef FSL_KERNELS_WINOGRAD_TILES_H_
#define FSL_KERNELS_WINOGRAD_TILES_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/floats.h"
#include "fsl/kernels/panels.h"
#include "fsl/kernels/winograd_lines.h"

namespace fsl {

namespace winograd {

inline constexpr int kPoints = 36;

// A panel of kRows rows for each point. The gap keeps them from sharing the
// cache's sets.
template <int kRows>
struct Panels {
  static constexpr int kStride = kRows * kPanelWidth + 16;
  float* operator[](int point) const { return data + point * kStride; }
  float* end() const { return (*this)[kPoints]; }

  float* data;
};

// The part of `total` things that begins at `first`, of at most `most`.
struct Range {
  Range(int64_t first, int64_t most, int64_t total)
      : first(first), size(std::min(most, total - first)) {}

  int64_t first;
  int size;
};

// Tiles are squares of 4x4 outputs, numbered image by image and row by row.
inline int64_t CountTiles(const Conv3x3& n) {
  return n.images * CeilDivide(n.height, 4) * CeilDivide(n.width, 4);
}

// One group's channels in maps [B, H, W, groups channels].
template <typename T>
struct Maps {
  Maps(const Conv3x3& n, T* all, int64_t group, int64_t channels)
      : data(all + group * channels),
        height(n.height),
        width(n.width),
        stride(n.groups * channels) {}

  // The pixels of a tile (kSide 4) or of its inputs (6), from one channel on.
  // Those beyond the map's edge become `outside`.
  template <int kSide>
  std::array<T*, kSide * kSide> Pixels(int64_t tile, int64_t channel,
                                       T* outside) const {
    const int64_t rows = CeilDivide(height, 4), columns = CeilDivide(width, 4);
    const int64_t line = tile / columns, margin = (kSide - 4) / 2;
    const int64_t top = line % rows * 4 - margin;
    const int64_t left = tile % columns * 4 - margin;
    const int64_t corner = (line / rows * height + top) * width + left;
    std::array<T*, kSide * kSide> pixels;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const bool inside = top + y >= 0 && top + y < height && left + x >= 0 &&
                            left + x < width;
        pixels[y * kSide + x] =
            inside ? data + (corner + y * width + x) * stride + channel
                   : outside;
      }
    }
    return pixels;
  }

  T* data;
  int64_t height, width, stride;
};

// To panels [tiles, channels], by Input or OutputGradient.
template <typename Transform, int kLanes, typename T, int kRows>
void ReadTiles(const Maps<const T>& maps, Range tiles, Range channels,
               Panels<kRows> to) {
  static constexpr T kZeros[kPanelWidth] = {};
  for (int t = 0; t < tiles.size; ++t) {
    const auto pixels = maps.template Pixels<Transform::kFrom>(
        tiles.first + t, channels.first, kZeros);
    for (int c = 0; c < channels.size; c += kLanes) {
      OnSquare<Transform>(
          [&](int i) { return LoadFloats<kLanes>(pixels[i] + c); },
          [&](int i, auto v) { StoreFloats(v, to[i] + t * kPanelWidth + c); });
    }
  }
}

template <int kLanes, typename T, int kRows>
void WriteTiles(Panels<kRows> from, Range tiles, Range channels,
                const Maps<T>& maps) {
  T unwanted[kPanelWidth];
  for (int t = 0; t < tiles.size; ++t) {
    const auto pixels =
        maps.template Pixels<4>(tiles.first + t, channels.first, unwanted);
    for (int c = 0; c < channels.size; c += kLanes) {
      OnSquare<Output>(
          [&](int i) {
            return LoadFloats<kLanes>(from[i] + t * kPanelWidth + c);
          },
          [&](int i, auto v) { StoreFloats(v, pixels[i] + c); });
    }
  }
}

constexpr int EvenLane(int i, int /*lanes*/) { return 2 * i; }
constexpr int OddLane(int i, int /*lanes*/) { return 2 * i + 1; }
constexpr int ZipLow(int i, int lanes) { return i / 2 + i % 2 * lanes; }
constexpr int ZipHigh(int i, int lanes) { return ZipLow(i, lanes) + lanes / 2; }

// A vector for each tap of kLanes filters, which start `stride` floats apart.
// Three rounds of shuffles transpose the first eight taps.
template <int kLanes>
Line<Floats<kLanes>, 9> GatherTaps(const float* filters, int64_t stride) {
  Line<Floats<kLanes>, 9> taps;
  auto* flat = reinterpret_cast<float*>(taps.data());
#pragma GCC unroll 16
  for (int i = 0; i < kLanes; ++i) {
    std::memcpy(flat + 8 * i, filters + i * stride, 8 * sizeof(float));
    flat[8 * kLanes + i] = filters[i * stride + 8];
  }
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    const auto before = taps;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      taps[i] = Shuffle<EvenLane>(before[2 * i], before[2 * i + 1]);
      taps[i + 4] = Shuffle<OddLane>(before[2 * i], before[2 * i + 1]);
    }
  }
  return taps;
}

// The reverse.
template <int kLanes>
void ScatterTaps(Line<Floats<kLanes>, 9> taps, float* filters, int64_t stride) {
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    const auto before = taps;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      taps[2 * i] = Shuffle<ZipLow>(before[i], before[i + 4]);
      taps[2 * i + 1] = Shuffle<ZipHigh>(before[i], before[i + 4]);
    }
  }
  const auto* flat = reinterpret_cast<const float*>(taps.data());
#pragma GCC unroll 16
  for (int i = 0; i < kLanes; ++i) {
    std::memcpy(filters + i * stride, flat + 8 * i, 8 * sizeof(float));
    filters[i * stride + 8] = flat[8 * kLanes + i];
  }
}

}  // namespace winograd

}  // namespace fsl

#endif  // FSL_KERNELS_WINOGRAD_TILES_H_
