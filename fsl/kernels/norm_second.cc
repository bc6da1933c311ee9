// In the terms of norm_backward.cc, with a = dshift, b = dscale and s = scale
// r, the function to differentiate is
//
//   L = sum(v dx) + p b + q a = s D + p b + q a,
//   where D = sum(v g) - a V0 - b V1,  V0 = sum(m v),  V1 = sum(m v u).
//
// With e = p - s V1, its gradients are
//
//   of the scale:  r D
//   of g:          s v + e u + q - s V0
//   of x:          r e g - m r (s b v + e a - s b V0 + u (e b - s b V1 + s D)).

#include "fsl/kernels/norm_windows.h"

namespace fsl {
namespace {

// Each channel's factors in those gradients.
enum Factor : uint8_t { kE, kOfGConstant, kOfXByV, kOfXConstant, kOfXByU };

template <int kPixels, typename T>
void Second(Target target, NormCall<T> n, NormCurvature<T> d) {
  using A = Wide<T>;
  using Site = Window<A, kPixels>;
  const Windows<A, kPixels> windows{n.shape};
  const int64_t channels = n.shape.channels;
  const PartialSums<A, 3> sums = SumsOver<3>(windows, n);
  const T* v = d.weights.x;

  Sum(target, windows, sums,
      [=] FSL_KERNEL(const Site& w, int64_t c, Tally<A> tally) {
        A plain = 0, products = 0;
        for (int k = 0; k < kPixels; ++k) {
          const A term = w.weight[k] * LoadWide(v + w.in[k] + c);
          plain += term;
          products += term * Standardized(n, n.x, w.in[k], c);
        }
        tally[2] += AtWinner(n, w, c, v) * GradientAtWinner(n, w, c, d.dy);
        tally[0] += plain;
        tally[1] += products;
      });

  A* const coefficients = n.scratch;
  ForTotals(target, sums, [=] FSL_KERNEL(int64_t c, const double* totals) {
    const double m = 1 / n.shape.measured_pixels();
    const double r = n.inverse[c], s = n.scale[c] * r;
    const double a = d.first.shift[c], b = d.first.scale[c];
    const double v0 = m * totals[0], v1 = m * totals[1];
    const double big_d = totals[2] - a * v0 - b * v1;
    const double e = d.weights.scale[c] - s * v1;
    d.of_scale[c] = r * big_d;
    const Tally<A> k{coefficients + c, channels};
    k[kE] = e;
    k[kOfGConstant] = d.weights.shift[c] - s * v0;
    k[kOfXByV] = -m * r * s * b;
    k[kOfXConstant] = -m * r * (e * a - s * b * v0);
    k[kOfXByU] = -m * r * (e * b - s * b * v1 + s * big_d);
  });

  ForEach(target, windows, channels, [=] FSL_KERNEL(const Site& w, int64_t c) {
    const Tally<A> k{coefficients + c, channels};
    const auto dense = [&](int64_t at) {
      return k[kOfXByV] * LoadWide(v + at + c) + k[kOfXConstant] +
             k[kOfXByU] * Standardized(n, n.x, at, c);
    };
    const A g = GradientAtWinner(n, w, c, d.dy);
    Spread(n, w, c, n.inverse[c] * k[kE] * g, dense, d.of_x);
  });

  ForEach(target, windows, channels, [=] FSL_KERNEL(const Site& w, int64_t c) {
    if (!w.has_output) return;
    const Tally<A> k{coefficients + c, channels};
    const A of_g = n.scale[c] * n.inverse[c] * AtWinner(n, w, c, v) +
                   k[kE] * Standardized(n, n.winners, w.winner, c) +
                   k[kOfGConstant];
    StoreWide(Gated(n, w, c, of_g), d.of_dy + w.out + c);
  });
}

}  // namespace

template <typename Where, typename T>
void NormSecond(Where where, NormCall<T> norm, NormCurvature<T> d) {
  (norm.shape.pools ? Second<4, T> : Second<1, T>)(where, norm, d);
}

template void NormSecond(Target, NormCall<double>, NormCurvature<double>);
template void NormSecond(Target, NormCall<float>, NormCurvature<float>);
template void NormSecond(Target, NormCall<Bfloat16>, NormCurvature<Bfloat16>);

}  // namespace fsl
