// Each task works on panels of 64 inputs by 64 outputs, which with their tiles
// about fill the second-level cache.

#include <utility>
#include <vector>

#include "fsl/kernels/conv3x3.h"
#include "fsl/kernels/vectorize.h"
#include "fsl/kernels/winograd_tiles.h"

namespace fsl {
namespace winograd {
namespace {

constexpr int kMostTiles = 48;

using FilterPanels = Panels<kPanelWidth>;  // [inputs, outputs]
using TilePanels = Panels<kMostTiles>;     // [tiles, channels]

struct Workspace {
  FilterPanels filters{Scratch()};
  TilePanels inputs{filters.end()};
  TilePanels outputs{inputs.end()};
};
static_assert(kPoints * (FilterPanels::kStride + 2 * TilePanels::kStride) <=
              kScratchFloats);

int64_t CountPanels(int64_t channels) {
  return CeilDivide(channels, kPanelWidth);
}

// With kBack, as the filters that take the output's gradient to the input's:
// turned by half a circle, with inputs and outputs exchanged.
template <int kLanes, bool kBack>
void ReadFilters(const Conv3x3& n, const float* weight, Range in, Range out,
                 FilterPanels to) {
  const int64_t in_stride = kBack ? 9 * n.out : 9;
  const int64_t out_stride = kBack ? 9 : 9 * n.in;
  const auto read = [&](int i, int o) {
    const auto taps = GatherTaps<kLanes>(
        weight + (in.first + i) * in_stride + (out.first + o) * out_stride,
        out_stride);
    OnSquare<Filter>([&](int tap) { return taps[kBack ? 8 - tap : tap]; },
                     [&](int point, auto v) {
                       StoreFloats(v, to[point] + i * kPanelWidth + o);
                     });
  };
  // In the order of the weight's memory.
  const int vectors = out.size / kLanes;
  for (int outer = 0; outer < (kBack ? in.size : vectors); ++outer) {
    for (int inner = 0; inner < (kBack ? vectors : in.size); ++inner) {
      read(kBack ? outer : inner, (kBack ? inner : outer) * kLanes);
    }
  }
}

template <bool kBack, typename T>
void Convolve(const Conv3x3& n, const T* x, const float* weight, T* y) {
  // Filters of one panel stay from task to task. Others are read for each task,
  // which pays better with more tiles.
  const bool keeps_filters = n.in <= kPanelWidth;
  const int64_t all_tiles = CountTiles(n);
  const int64_t most = keeps_filters ? kMostTiles / 2 : kMostTiles;
  const int64_t blocks = CeilDivide(all_tiles, most),
                panels = CountPanels(n.out);
  std::vector<int64_t> held(at::get_num_threads(), -1);

  VectorizedFor(n.groups * panels * blocks, [&](auto lanes, int64_t task) {
    const Workspace w;
    const int64_t slab = task / blocks, group = slab / panels;
    const Range tiles(task % blocks * most, most, all_tiles);
    const Range out(slab % panels * kPanelWidth, kPanelWidth, n.out);
    for (int64_t first = 0; first < n.in; first += kPanelWidth) {
      const Range in(first, kPanelWidth, n.in);
      if (!keeps_filters ||
          std::exchange(held[at::get_thread_num()], slab) != slab) {
        ReadFilters<lanes, kBack>(n, weight + group * n.in * n.out * 9, in, out,
                                  w.filters);
      }
      ReadTiles<Input, lanes>(Maps(n, x, group, n.in), tiles, in, w.inputs);
      for (int p = 0; p < kPoints; ++p) {
        Multiply({tiles.size, out.size, in.size, w.inputs[p], w.filters[p],
                  w.outputs[p], /*adds=*/first > 0});
      }
    }
    WriteTiles<lanes>(w.outputs, tiles, out, Maps(n, y, group, n.out));
  });
}

template <int kLanes>
void WriteFilters(FilterPanels from, const Conv3x3& n, Range in, Range out,
                  float* weight) {
  for (int o = 0; o < out.size; o += kLanes) {
    for (int i = 0; i < in.size; ++i) {
      Line<Floats<kLanes>, 9> taps;
      OnSquare<FilterGradient>(
          [&](int point) {
            return LoadFloats<kLanes>(from[point] + i * kPanelWidth + o);
          },
          [&](int tap, auto v) { taps[tap] = v; });
      ScatterTaps<kLanes>(
          taps, weight + ((out.first + o) * n.in + in.first + i) * 9, n.in * 9);
    }
  }
}

template <typename T>
void WeightGradient(const Conv3x3& n, const T* x, const T* dy, float* parts) {
  constexpr int kTiles = 32;
  const int64_t ins = CountPanels(n.in), outs = CountPanels(n.out);
  const int64_t count = WinogradParts(n), all_tiles = CountTiles(n);
  VectorizedFor(count * n.groups * outs * ins, [&](auto lanes, int64_t task) {
    const Workspace w;
    const Range in(task % ins * kPanelWidth, kPanelWidth, n.in);
    const Range out(task / ins % outs * kPanelWidth, kPanelWidth, n.out);
    const int64_t slab = task / ins / outs;
    const int64_t part = slab / n.groups, group = slab % n.groups;
    const int64_t begin = part * all_tiles / count;
    const int64_t end = (part + 1) * all_tiles / count;
    for (int64_t first = begin; first < end; first += kTiles) {
      const Range tiles(first, kTiles, end);
      ReadTiles<Input, lanes>(Maps(n, x, group, n.in), tiles, in, w.inputs);
      ReadTiles<OutputGradient, lanes>(Maps(n, dy, group, n.out), tiles, out,
                                       w.outputs);
      for (int p = 0; p < kPoints; ++p) {
        MultiplyTransposed({in.size, out.size, tiles.size, w.inputs[p],
                            w.outputs[p], w.filters[p],
                            /*adds=*/first > begin});
      }
    }
    WriteFilters<lanes>(w.filters, n, in, out, parts + slab * n.in * n.out * 9);
  });
}

}  // namespace
}  // namespace winograd

template <typename T>
void WinogradOutput(const Conv3x3& n, const T* x, const float* weight, T* y) {
  winograd::Convolve<false>(n, x, weight, y);
}

template <typename T>
void WinogradInputGradient(const Conv3x3& n, const T* dy, const float* weight,
                           T* dx) {
  winograd::Convolve<true>({n.images, n.height, n.width, n.groups, n.out, n.in},
                           dy, weight, dx);
}

// Enough for about 32 tasks, if each then has 128 tiles.
int64_t WinogradParts(const Conv3x3& n) {
  using winograd::CountPanels;
  const int64_t tasks = n.groups * CountPanels(n.in) * CountPanels(n.out);
  return std::clamp<int64_t>(winograd::CountTiles(n) / 128, 1,
                             CeilDivide(32, tasks));
}

template <typename T>
void WinogradWeightGradient(const Conv3x3& n, const T* x, const T* dy,
                            float* parts) {
  winograd::WeightGradient(n, x, dy, parts);
}

template void WinogradOutput(const Conv3x3&, const float*, const float*,
                             float*);
template void WinogradInputGradient(const Conv3x3&, const float*, const float*,
                                    float*);
template void WinogradWeightGradient(const Conv3x3&, const float*, const float*,
                                     float*);
template void WinogradOutput(const Conv3x3&, const Bfloat16*, const float*,
                             Bfloat16*);
template void WinogradInputGradient(const Conv3x3&, const Bfloat16*,
                                    const float*, Bfloat16*);
template void WinogradWeightGradient(const Conv3x3&, const Bfloat16*,
                                     const Bfloat16*, float*);

}  // namespace fsl
