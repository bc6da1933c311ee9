// A first layer as products of panels: patches [pixels, 27] and filters
// [27, outputs]. Each task is one group of one image.

#include <algorithm>
#include <cstring>
#include <vector>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/floats.h"
#include "fsl/kernels/panels.h"
#include "fsl/kernels/vectorize.h"

namespace fsl {
namespace {

constexpr int kPixels = 48;  // in a panel

// Where a patch's column (y, x, colour) stands in a filter [colour, y, x].
constexpr int PlaceInFilter(int tap) { return tap % 3 * 9 + tap / 3; }

template <int kLanes, typename From, typename To>
void CopyRows(const From* from, int64_t from_stride, To* to, int64_t to_stride,
              int rows, int columns) {
  for (int row = 0; row < rows; ++row, from += from_stride, to += to_stride) {
    for (int c = 0; c < columns; c += kLanes) {
      StoreFloats(LoadFloats<kLanes>(from + c), to + c);
    }
  }
}

// An image within a border of zeros.
class Patches {
 public:
  template <typename T>
  Patches(const Conv3x3& n, const T* x, int64_t task)
      : width_(n.width),
        line_(3 * (n.width + 2)),
        values_(line_ * (n.height + 2) + kCopied) {
    x +=
        3 * (task / n.groups * n.height * n.width * n.groups + task % n.groups);
    for (int64_t y = 0; y < n.height; ++y) {
      float* to = &values_[(y + 1) * line_ + 3];
      for (int64_t i = 0; i < n.width; ++i, x += 3 * n.groups) {
        for (int colour = 0; colour < 3; ++colour) *to++ = LoadWide(x + colour);
      }
    }
  }

  void Read(int64_t first, int pixels, float* panel) const {
    int64_t y = first / width_, x = first % width_;
    for (int i = 0; i < pixels; ++i, panel += kPanelWidth) {
      for (int row = 0; row < 3; ++row) {
        std::memcpy(panel + 9 * row, &values_[(y + row) * line_ + 3 * x],
                    kCopied * sizeof(float));
      }
      if (++x == width_) x = 0, ++y;
    }
  }

 private:
  // Nine floats are wanted at a time, but twelve are quicker to copy.
  static constexpr int kCopied = 12;

  int64_t width_, line_;
  std::vector<float> values_;
};

// Calls visit(offset in the maps, pixels, outputs, offset in the panels of
// filters) for each block of a task, once the block's patches are in `panel`.
template <typename T, typename Visit>
void ForEachBlock(const Conv3x3& n, const T* x, int64_t task, float* panel,
                  const Visit& visit) {
  const Patches patches(n, x, task);
  const int64_t area = n.height * n.width;
  for (int64_t first = 0; first < area; first += kPixels) {
    const int pixels = std::min<int64_t>(kPixels, area - first);
    patches.Read(first, pixels, panel);
    const int64_t pixel = task / n.groups * area + first;
    for (int64_t out = 0; out < n.out; out += kPanelWidth) {
      visit((pixel * n.groups + task % n.groups) * n.out + out, pixels,
            std::min<int64_t>(kPanelWidth, n.out - out), out * kTaps);
    }
  }
}

// Where an entry of the weight [out, 27] stands in panels of filters.
int64_t PlaceInPanels(int64_t out, int tap) {
  return (out / kPanelWidth * kTaps + tap) * kPanelWidth + out % kPanelWidth;
}

struct Workspace {
  float* patches = Scratch();
  float* outputs = patches + kPixels * kPanelWidth;
  float* filters = outputs + kPixels * kPanelWidth;
};
static_assert(2 * kPixels * kPanelWidth + kTaps * kMostRgbOutputs <=
              kScratchFloats);

}  // namespace

template <typename T>
void RgbOutput(const Conv3x3& n, const T* x, const float* weight, T* y) {
  VectorizedFor(n.images * n.groups, [&](auto lanes, int64_t task) {
    const Workspace w;
    const float* own = weight + task % n.groups * n.out * kTaps;
    for (int64_t out = 0; out < n.out; ++out) {
      for (int tap = 0; tap < kTaps; ++tap) {
        w.filters[PlaceInPanels(out, tap)] =
            own[out * kTaps + PlaceInFilter(tap)];
      }
    }
    ForEachBlock(n, x, task, w.patches,
                 [&](int64_t at, int pixels, int outputs, int64_t filters) {
                   Multiply({pixels, outputs, kTaps, w.patches,
                             w.filters + filters, w.outputs});
                   CopyRows<lanes>(w.outputs, kPanelWidth, y + at,
                                   n.groups * n.out, pixels, outputs);
                 });
  });
}

template <typename T>
void RgbWeightGradient(const Conv3x3& n, const T* x, const T* dy,
                       float* parts) {
  VectorizedFor(n.images * n.groups, [&](auto lanes, int64_t task) {
    const Workspace w;
    std::fill_n(w.filters, kTaps * (n.out + kPanelWidth), 0);
    ForEachBlock(
        n, x, task, w.patches,
        [&](int64_t at, int pixels, int outputs, int64_t filters) {
          CopyRows<lanes>(dy + at, n.groups * n.out, w.outputs, kPanelWidth,
                          pixels, outputs);
          MultiplyTransposed({kTaps, outputs, pixels, w.patches, w.outputs,
                              w.filters + filters, /*adds=*/true});
        });
    float* own = parts + task * n.out * kTaps;
    for (int64_t out = 0; out < n.out; ++out) {
      for (int tap = 0; tap < kTaps; ++tap) {
        own[out * kTaps + PlaceInFilter(tap)] =
            w.filters[PlaceInPanels(out, tap)];
      }
    }
  });
}

template <typename T>
void RgbPatchProducts(const Conv3x3& n, const T* x, double* sums) {
  // A variance is a small difference of these sums, so few terms meet in float.
  constexpr int kRun = 16 * kPixels;
  VectorizedFor(n.images * n.groups, [&](auto /*lanes*/, int64_t task) {
    const Workspace w;
    const Patches patches(n, x, task);
    double total[kPatchSize][kPatchSize] = {};
    const int64_t area = n.height * n.width;
    for (int64_t first = 0; first < area; first += kPixels) {
      const int pixels = std::min<int64_t>(kPixels, area - first);
      patches.Read(first, pixels, w.patches);
      for (int i = 0; i < pixels; ++i) w.patches[i * kPanelWidth + kTaps] = 1;
      MultiplyTransposed({kPatchSize, 2 * kColumnStep, pixels, w.patches,
                          w.patches, w.outputs, /*adds=*/first % kRun != 0});
      if ((first + pixels) % kRun != 0 && first + pixels < area) continue;
      for (int a = 0; a < kPatchSize; ++a) {
        for (int b = 0; b < kPatchSize; ++b)
          total[a][b] += w.outputs[a * kPanelWidth + b];
      }
    }
    const auto place = [](int i) { return i < kTaps ? PlaceInFilter(i) : i; };
    for (int a = 0; a < kPatchSize; ++a) {
      for (int b = 0; b < kPatchSize; ++b)
        sums[(task * kPatchSize + place(a)) * kPatchSize + place(b)] =
            total[a][b];
    }
  });
}

template void RgbPatchProducts(const Conv3x3&, const float*, double*);
template void RgbPatchProducts(const Conv3x3&, const Bfloat16*, double*);
template void RgbOutput(const Conv3x3&, const float*, const float*, float*);
template void RgbWeightGradient(const Conv3x3&, const float*, const float*,
                                float*);
template void RgbOutput(const Conv3x3&, const Bfloat16*, const float*,
                        Bfloat16*);
template void RgbWeightGradient(const Conv3x3&, const Bfloat16*,
                                const Bfloat16*, float*);

}  // namespace fsl
