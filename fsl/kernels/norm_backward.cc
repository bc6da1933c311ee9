// With g the gradient before the activation and the pooling, and m = 1 / count
// at the pixels that enter the moments and 0 elsewhere:
//
//   dshift = sum(g),  dscale = sum(g u),
//   dx = scale r (g - m (dshift + u dscale)).

#include "fsl/kernels/norm_windows.h"

namespace fsl {
namespace {

template <int kPixels, typename T>
void Backward(Target target, NormCall<T> n, const T* dy, NormGradients<T> d) {
  using A = Wide<T>;
  using Site = Window<A, kPixels>;
  const Windows<A, kPixels> windows{n.shape};
  const int64_t channels = n.shape.channels;
  const PartialSums<A, 2> sums = SumsOver<2>(windows, n);

  Sum(target, windows, sums,
      [=] FSL_KERNEL(const Site& w, int64_t c, Tally<A> tally) {
        const A g = GradientAtWinner(n, w, c, dy);
        const A u = Standardized(n, n.winners, w.winner, c);
        tally[0] += g;
        tally[1] += g * u;
      });

  ForTotals(target, sums, [=] FSL_KERNEL(int64_t c, const double* totals) {
    d.shift[c] = totals[0];
    d.scale[c] = totals[1];
  });

  const A m = 1 / n.shape.measured_pixels();
  ForEach(target, windows, channels, [=] FSL_KERNEL(const Site& w, int64_t c) {
    const A slope = n.scale[c] * n.inverse[c];
    const A offset = -m * slope * d.shift[c], gain = -m * slope * d.scale[c];
    const auto dense = [&](int64_t at) {
      return offset + gain * Standardized(n, n.x, at, c);
    };
    Spread(n, w, c, slope * GradientAtWinner(n, w, c, dy), dense, d.x);
  });
}

}  // namespace

template <typename Where, typename T>
void NormBackward(Where where, NormCall<T> norm, const T* dy,
                  NormGradients<T> d) {
  (norm.shape.pools ? Backward<4, T> : Backward<1, T>)(where, norm, dy, d);
}

template void NormBackward(Target, NormCall<double>, const double*,
                           NormGradients<double>);
template void NormBackward(Target, NormCall<float>, const float*,
                           NormGradients<float>);
template void NormBackward(Target, NormCall<Bfloat16>, const Bfloat16*,
                           NormGradients<Bfloat16>);

}  // namespace fsl
