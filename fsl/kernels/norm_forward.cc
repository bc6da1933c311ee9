#include <cmath>

#include "fsl/kernels/norm_windows.h"

namespace fsl {
namespace {

template <int kPixels, typename T>
void Forward(Target target, NormCall<T> n, T* y) {
  using A = Wide<T>;
  using Site = Window<A, kPixels>;
  const Windows<A, kPixels> windows{n.shape};
  const int64_t channels = n.shape.channels;
  PartialSums<A, 2> sums = SumsOver<2>(windows, n);
  if (kPixels == 1 && n.shape.measured_images == 0) sums.parts = 0;

  // Moments about the first pixel lose less precision than those about zero.
  Sum(target, windows, sums,
      [=] FSL_KERNEL(const Site& w, int64_t c, Tally<A> tally) {
        const A sign = n.scale[c] < 0 ? -1 : 1, pivot = LoadWide(n.x + c);
        A best = sign * LoadWide(n.x + w.in[0] + c), sum = 0, squares = 0;
        for (int k = 0; k < kPixels; ++k) {
          const A x = LoadWide(n.x + w.in[k] + c);
          const A offset = w.weight[k] != 0 ? x - pivot : 0;
          sum += offset;
          squares += offset * offset;
          // NOLINTNEXTLINE(misc-redundant-expression): a NaN wins.
          best = (sign * x > best) | (x != x) ? sign * x : best;
        }
        tally[0] += sum;
        tally[1] += squares;
        if (kPixels > 1) StoreWide(sign * best, n.winners + w.winner + c);
      });

  ForTotals(target, sums, [=] FSL_KERNEL(int64_t c, const double* totals) {
    if (n.shape.measured_images > 0) {
      const double count = n.shape.measured_pixels();
      const double offset = totals[0] / count;
      const double variance = totals[1] / count - offset * offset;
      n.mean[c] = LoadWide(n.x + c) + offset;
      n.variance[c] = variance < 0 ? 0 : variance;
    }
    n.inverse[c] = 1 / std::sqrt(n.variance[c] + n.epsilon);
  });

  ForEach(target, windows, channels, [=] FSL_KERNEL(const Site& w, int64_t c) {
    if (!w.has_output) return;
    const A z =
        Standardized(n, n.winners, w.winner, c) * n.scale[c] + n.shift[c];
    StoreWide(Gated(n, w, c, z), y + w.out + c);
  });
}

}  // namespace

template <typename Where, typename T>
void NormForward(Where where, NormCall<T> norm, T* y) {
  (norm.shape.pools ? Forward<4, T> : Forward<1, T>)(where, norm, y);
}

template void NormForward(Target, NormCall<double>, double*);
template void NormForward(Target, NormCall<float>, float*);
template void NormForward(Target, NormCall<Bfloat16>, Bfloat16*);

}  // namespace fsl
