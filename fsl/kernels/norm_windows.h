// The indexing and the arithmetic that the passes of norm_passes.h share.
//
// Batch norm is monotonic in each channel, so a window's winner is known before
// the moments are: its largest input under a positive scale, else its smallest.
// Only the winners, a quarter of the map, are normalised.

#ifndef FSL_KERNELS_NORM_WINDOWS_H_
#define FSL_KERNELS_NORM_WINDOWS_H_

#include <cstdint>

#include "fsl/kernels/launch.h"
#include "fsl/kernels/norm_passes.h"

namespace fsl {

// A square of 1 or 4 pixels, as offsets of their first channels. One that
// overhangs an odd edge repeats pixels, and has no output.
template <typename A, int kPixels>
struct Window {
  int64_t in[kPixels];
  // 1 for a pixel that enters the moments, and 0 for its repeats and all
  // others.
  A weight[kPixels];
  int64_t winner, out;
  bool has_output;
};

template <typename A, int kPixels>
struct Windows {
  FSL_PORTABLE int64_t size() const {
    return kPixels == 1 ? n.images * n.height * n.width
                        : n.images * ((n.height + 1) / 2) * ((n.width + 1) / 2);
  }

  FSL_PORTABLE Window<A, kPixels> operator[](int64_t i) const {
    const int64_t c = n.channels;
    if constexpr (kPixels == 1) {
      const A weight = i < n.measured_images * n.height * n.width;
      return {{i * c}, {weight}, i * c, i * c, true};
    } else {
      // Division is much faster in 32 bits.
      const uint32_t rows = (n.height + 1) / 2, columns = (n.width + 1) / 2;
      const uint32_t line = static_cast<uint32_t>(i) / columns;
      const int64_t image = line / rows, y = line % rows,
                    x = i - line * columns;
      const bool wide = 2 * x + 1 < n.width, tall = 2 * y + 1 < n.height;
      const int64_t first = ((image * n.height + 2 * y) * n.width + 2 * x) * c;
      const int64_t right = wide ? c : 0, down = tall ? n.width * c : 0;
      const A weight = image < n.measured_images;
      const int64_t out = (image * (n.height / 2) + y) * (n.width / 2) + x;
      return {{first, first + right, first + down, first + down + right},
              {weight, weight * wide, weight * tall, weight * wide * tall},
              i * c,
              wide && tall ? out * c : 0,
              wide && tall};
    }
  }

  NormShape n;
};

// kSums sums over `windows`, in the scratch behind its 5 rows of coefficients.
template <int kSums, typename T, typename Sites>
PartialSums<Wide<T>, kSums> SumsOver(const Sites& windows,
                                     const NormCall<T>& n) {
  return {n.scratch + 5 * n.shape.channels, Parts(windows.size()),
          n.shape.channels};
}

template <typename T>
FSL_PORTABLE Wide<T> Standardized(const NormCall<T>& n, const T* maps,
                                  int64_t at, int64_t c) {
  return (LoadWide(maps + at + c) - n.mean[c]) * n.inverse[c];
}

// `value` times the activation's slope at a window's output.
template <typename T, int kPixels>
FSL_PORTABLE Wide<T> Gated(const NormCall<T>& n,
                           const Window<Wide<T>, kPixels>& w, int64_t c,
                           Wide<T> value) {
  const Wide<T> z =
      Standardized(n, n.winners, w.winner, c) * n.scale[c] + n.shift[c];
  return value * (z > 0 ? 1 : n.leak);
}

// g, the gradient at a window's winner before the activation.
template <typename T, int kPixels>
FSL_PORTABLE Wide<T> GradientAtWinner(const NormCall<T>& n,
                                      const Window<Wide<T>, kPixels>& w,
                                      int64_t c, const T* dy) {
  return Gated(n, w, c, LoadWide(dy + w.out + c)) * w.has_output;
}

// The entry of `maps` at a window's winner. Of equal inputs the first wins, as
// in LibTorch.
template <typename T, int kPixels>
FSL_PORTABLE Wide<T> AtWinner(const NormCall<T>& n,
                              const Window<Wide<T>, kPixels>& w, int64_t c,
                              const T* maps) {
  Wide<T> found = LoadWide(maps + w.in[kPixels - 1] + c);
  for (int k = kPixels - 2; k >= 0; --k) {
    const Wide<T> here = LoadWide(maps + w.in[k] + c);
    const bool wins =
        LoadWide(n.x + w.in[k] + c) == LoadWide(n.winners + w.winner + c);
    found = wins ? here : found;
  }
  return found;
}

// Stores dense(offset) at the pixels that enter the moments and 0 at the
// others, and adds `sparse` at the winner.
template <typename T, int kPixels, typename Dense>
FSL_PORTABLE void Spread(const NormCall<T>& n,
                         const Window<Wide<T>, kPixels>& w, int64_t c,
                         Wide<T> sparse, const Dense& dense, T* to) {
  const Wide<T> winner = LoadWide(n.winners + w.winner + c);
  for (int k = 0; k < kPixels; ++k) {
    const bool wins = kPixels == 1 || LoadWide(n.x + w.in[k] + c) == winner;
    const Wide<T> share = wins ? sparse : 0;
    sparse -= share;
    StoreWide(w.weight[0] * dense(w.in[k]) + share, to + w.in[k] + c);
  }
}

}  // namespace fsl

#endif  // FSL_KERNELS_NORM_WINDOWS_H_
