#include "fsl/kernels/panels.h"

#include <array>
#include <chrono>
#include <memory>

#include "fsl/kernels/floats.h"
#include "fsl/kernels/vectorize.h"

namespace fsl {
namespace {

// kRows rows and kVectors vectors of c, which stay in registers.
template <int kLanes, bool kTransposed, int kVectors, int kRows>
void MultiplyBlock(const PanelProduct& p, int row, int column) {
  constexpr int kDown = kTransposed ? 1 : kPanelWidth;
  constexpr int kAlong = kTransposed ? kPanelWidth : 1;
  const float* a = p.a + row * kDown;
  const float* b = p.b + column;
  float* c = p.c + row * kPanelWidth + column;
  Floats<kLanes> sums[kRows * kVectors];
  const auto place = [&](int i) {
    return c + i / kVectors * kPanelWidth + i % kVectors * kLanes;
  };
#pragma GCC unroll 24
  for (int i = 0; i < kRows * kVectors; ++i) {
    sums[i] = p.adds ? LoadFloats<kLanes>(place(i)) : Floats<kLanes>{};
  }
  for (int k = p.depth; k > 0; --k, a += kAlong, b += kPanelWidth) {
#pragma GCC unroll 24
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i] += a[i / kVectors * kDown] *
                 LoadFloats<kLanes>(b + i % kVectors * kLanes);
    }
  }
#pragma GCC unroll 24
  for (int i = 0; i < kRows * kVectors; ++i) StoreFloats(sums[i], place(i));
}

// The rows from `row` on, in blocks of kRows and then one smaller block.
template <int kLanes, bool kTransposed, int kVectors, int kRows = 6>
void MultiplyRows(const PanelProduct& p, int column, int row = 0) {
  for (; row + kRows <= p.rows; row += kRows) {
    MultiplyBlock<kLanes, kTransposed, kVectors, kRows>(p, row, column);
  }
  if constexpr (kRows > 1) {
    MultiplyRows<kLanes, kTransposed, kVectors, kRows - 1>(p, column, row);
  }
}

// AVX-512 has 32 registers, and the others have 16.
template <int kLanes, bool kTransposed, int kVectors = kLanes == 16 ? 4 : 2>
void MultiplyColumns(const PanelProduct& p, int column = 0) {
  for (; column + kVectors * kLanes <= p.columns; column += kVectors * kLanes) {
    MultiplyRows<kLanes, kTransposed, kVectors>(p, column);
  }
  if constexpr (kVectors * kLanes > kColumnStep) {
    MultiplyColumns<kLanes, kTransposed, kVectors / 2>(p, column);
  }
}

}  // namespace

void Multiply(const PanelProduct& product) {
  Vectorized([product](auto lanes) { MultiplyColumns<lanes, false>(product); });
}

void MultiplyTransposed(const PanelProduct& product) {
  Vectorized([product](auto lanes) { MultiplyColumns<lanes, true>(product); });
}

float* Scratch() {
  struct alignas(64) Block : std::array<float, kScratchFloats> {};
  thread_local const auto kBlock = std::make_unique<Block>();
  return kBlock->data();
}

double MeasurePeakRate() {
  constexpr int kChains = 12;  // enough to hide the latency
  constexpr int64_t kRounds = 10'000'000;
  const int threads = at::get_num_threads();
  double best = 0;
  for (int attempt = 0; attempt < 10; ++attempt) {
    std::atomic<int64_t> operations = 0;
    const auto start = std::chrono::steady_clock::now();
    VectorizedFor(threads, [&](auto lanes, int64_t /*thread*/) {
      Floats<lanes> chains[kChains];
      for (int i = 0; i < kChains; ++i) chains[i] = Floats<lanes>{} + 1.0F * i;
      for (int64_t round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
        for (auto& chain : chains) chain = chain * 0.5F + 100.0F;
      }
      for (int i = 0; i < kChains; ++i)
        StoreFloats(chains[i], Scratch() + i * lanes);
      operations += 2 * kRounds * kChains * lanes;
    });
    const std::chrono::duration<double> took =
        std::chrono::steady_clock::now() - start;
    best = std::max(best, operations / took.count());
  }
  return best;
}

}  // namespace fsl
