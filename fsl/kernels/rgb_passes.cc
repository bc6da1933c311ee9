// A thread walks along rows, with its filter or its sums in registers. Its
// neighbours have other channels of the same pixels, so they share each load.

#include "fsl/kernels/rgb_passes.h"

#include "fsl/kernels/launch.h"

namespace fsl {
namespace {

// One group's pixels in a row of an image, within a border of zeros.
template <typename T>
struct Line {
  Line() = default;
  FSL_PORTABLE Line(const Conv3x3& n, const T* x, int64_t image, int group,
                    int y)
      : width(y >= 0 && y < n.height ? n.width : 0),
        step(3 * n.groups),
        first(x + 3 * group) {
    if (width > 0) first += (image * n.height + y) * n.width * step;
  }

  // A negative x wraps around, and so is outside too.
  FSL_PORTABLE float At(uint32_t x, int colour) const {
    const uint32_t pixel = x * step;
    return x < width ? LoadWide(first + pixel + colour) : 0;
  }

  uint32_t width, step;
  const T* first;
};

// kSide x kSide pixels that slide to the right, below the row `top` and with
// it.
template <typename T, int kSide>
struct Square {
  FSL_PORTABLE Square(const Conv3x3& n, const T* x, int64_t image, int group,
                      int top) {
    for (int y = 0; y < kSide; ++y) lines[y] = {n, x, image, group, top + y};
    TakeIn(0);
  }

  // Drops the first column for the image's column x.
  FSL_PORTABLE void TakeIn(int x) {
    for (int y = 0; y < kSide; ++y) {
      for (int colour = 0; colour < 3; ++colour) {
        float* row = values[colour][y];
        for (int i = 1; i < kSide; ++i) row[i - 1] = row[i];
        row[kSide - 1] = lines[y].At(x, colour);
      }
    }
  }

  // Of the patch about a window's pixel 0 to 3.
  FSL_PORTABLE float Tap(int tap, int pixel = 0) const {
    return values[tap / 9][tap / 3 % 3 + pixel / 2][tap % 3 + pixel % 2];
  }

  Line<T> lines[kSide];
  float values[3][kSide][kSide] = {};
};

// Calls visit(a window's square, its place in y) along one of the pooled maps'
// rows, for one channel.
template <typename T, typename Visit>
FSL_PORTABLE void ForWindows(const Conv3x3& n, const T* x, int row, int channel,
                             const Visit& visit) {
  const int rows = n.height / 2, columns = n.width / 2, out = n.out;
  const int channels = n.groups * out;
  Square<T, 4> square(n, x, row / rows, channel / out, 2 * (row % rows) - 1);
  int64_t at = int64_t{row} * columns * channels + channel;
  for (int i = 0; i < columns; ++i, at += channels) {
    square.TakeIn(2 * i + 1);
    square.TakeIn(2 * i + 2);
    visit(square, at);
  }
}

// Where a channel has its first tap in [groups, kPatchSize, out].
FSL_PORTABLE int64_t FilterOf(int out, int channel) {
  return int64_t{channel / out} * kPatchSize * out + channel % out;
}

}  // namespace

template <typename Where, typename T>
void RgbPatchProducts(Where where, Conv3x3 n, const T* x, double* parts) {
  const int64_t rows = n.images * n.height, count = RgbParts(rows);
  const int64_t lanes = n.groups * kPatchSize;
  ForEach(where, Count{count}, lanes, [=] FSL_KERNEL(int64_t part, int lane) {
    const int own = lane % kPatchSize, group = lane / kPatchSize;
    const int height = n.height, width = n.width;
    double* totals = parts + (part * lanes + lane - own) * kPatchSize + own;
    for (int row = part; row < rows; row += count) {
      const int image = row / height, top = row % height - 1;
      const Line<T> line(n, x, image, group, top + own / 3 % 3);
      Square<T, 3> patch(n, x, image, group, top);
      // A variance is a small difference of these, so few terms meet in float.
      float sums[kPatchSize] = {};
      for (int i = 0; i < width; ++i) {
        patch.TakeIn(i + 1);
        const float any = line.At(i + own % 3 - 1, own / 9 % 3);
        const float value = own == kTaps ? 1 : any;
        for (int tap = 0; tap < kTaps; ++tap)
          sums[tap] += value * patch.Tap(tap);
        sums[kTaps] += value;
      }
      for (int tap = 0; tap < kPatchSize; ++tap) {
        double& total = totals[tap * kPatchSize];
        total = (row == part ? 0 : total) + sums[tap];
      }
    }
  });
}

template <typename Where, typename T>
void PooledRgb(Where where, Conv3x3 n, const T* x, const float* filters,
               bool chooses, uint8_t* winners, T* y) {
  const Count rows{n.images * (n.height / 2)};
  ForEach(where, rows, n.groups * n.out, [=] FSL_KERNEL(int row, int c) {
    float filter[kPatchSize];
    for (int tap = 0; tap < kPatchSize; ++tap)
      filter[tap] = filters[FilterOf(n.out, c) + tap * n.out];
    ForWindows(n, x, row, c, [&](const Square<T, 4>& square, int64_t at) {
      int winner = chooses ? 0 : winners[at];
      float sums[4] = {};
      for (int tap = 0; tap < kTaps; ++tap) {
        for (int pixel = 0; pixel < 4; ++pixel)
          sums[pixel] += square.Tap(tap, pixel) * filter[tap];
      }
      float best = sums[0];
      for (int pixel = 1; pixel < 4; ++pixel) {
        const bool wins = (chooses & (sums[pixel] > best)) | (winner == pixel);
        winner = wins ? pixel : winner;
        best = wins ? sums[pixel] : best;
      }
      best += filter[kTaps];
      if (chooses) winners[at] = winner = best <= 0 ? kNoWinner : winner;
      StoreWide(winner == kNoWinner ? 0 : best, y + at);
    });
  });
}

template <typename Where, typename T>
void PooledRgbGradient(Where where, Conv3x3 n, const T* x, const T* dy,
                       const uint8_t* winners, float* parts) {
  const int64_t rows = n.images * (n.height / 2), count = RgbParts(rows);
  const int64_t channels = n.groups * n.out;
  ForEach(where, Count{count}, channels, [=] FSL_KERNEL(int64_t part, int c) {
    float sums[kPatchSize] = {};
    for (int row = part; row < rows; row += count) {
      ForWindows(n, x, row, c, [&](const Square<T, 4>& square, int64_t at) {
        const float any = LoadWide(dy + at);
        const int winner = winners[at];
        for (int pixel = 0; pixel < 4; ++pixel) {
          const float g = winner == pixel ? any : 0;
          for (int tap = 0; tap < kTaps; ++tap)
            sums[tap] += g * square.Tap(tap, pixel);
          sums[kTaps] += g;
        }
      });
    }
    float* to = parts + part * kPatchSize * channels + FilterOf(n.out, c);
    for (int tap = 0; tap < kPatchSize; ++tap) to[tap * n.out] = sums[tap];
  });
}

template void RgbPatchProducts(Target, Conv3x3, const float*, double*);
template void RgbPatchProducts(Target, Conv3x3, const Bfloat16*, double*);
template void PooledRgb(Target, Conv3x3, const float*, const float*, bool,
                        uint8_t*, float*);
template void PooledRgb(Target, Conv3x3, const Bfloat16*, const float*, bool,
                        uint8_t*, Bfloat16*);
template void PooledRgbGradient(Target, Conv3x3, const float*, const float*,
                                const uint8_t*, float*);
template void PooledRgbGradient(Target, Conv3x3, const Bfloat16*,
                                const Bfloat16*, const uint8_t*, float*);

}  // namespace fsl
