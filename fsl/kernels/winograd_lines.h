// Winograd's F(4, 3) on the points 0, +-a, +-b and infinity (Lavin and Gray,
// 2016). Four outputs of a filter g on six inputs d are
//
//   y = A' (G g o B' d),
//
// and the filter's gradient is G' (A dy o B' d). In float32 the a and b below
// lose less precision than the usual 1 and 2.

#ifndef FSL_KERNELS_WINOGRAD_LINES_H_
#define FSL_KERNELS_WINOGRAD_LINES_H_

#include <array>

namespace fsl {

namespace winograd {

inline constexpr float kA = 0.625, kA2 = kA * kA, kA3 = kA2 * kA;
inline constexpr float kB = 1.5, kB2 = kB * kB, kB3 = kB2 * kB;
// G's factors at 0, +-a and +-b.
inline constexpr float kG0 = 1 / (kA2 * kB2);
inline constexpr float kGa = 1 / (2 * kA2 * (kA2 - kB2));
inline constexpr float kGb = 1 / (2 * kB2 * (kB2 - kA2));

template <typename V, size_t kSize>
using Line = std::array<V, kSize>;

struct Input {  // B'
  static constexpr int kFrom = 6, kTo = 6;
  template <typename V>
  static Line<V, 6> Apply(const Line<V, 6>& d) {
    const V even_a = d[4] - kB2 * d[2], odd_a = d[3] - kB2 * d[1];
    const V even_b = d[4] - kA2 * d[2], odd_b = d[3] - kA2 * d[1];
    return {kA2 * kB2 * d[0] + (d[4] - (kA2 + kB2) * d[2]),
            even_a + kA * odd_a,
            even_a - kA * odd_a,
            even_b + kB * odd_b,
            even_b - kB * odd_b,
            kA2 * kB2 * d[1] + (d[5] - (kA2 + kB2) * d[3])};
  }
};

struct Filter {  // G
  static constexpr int kFrom = 3, kTo = 6;
  template <typename V>
  static Line<V, 6> Apply(const Line<V, 3>& g) {
    const V even_a = kGa * g[0] + kGa * kA2 * g[2];
    const V even_b = kGb * g[0] + kGb * kB2 * g[2];
    return {kG0 * g[0],
            even_a + kGa * kA * g[1],
            even_a - kGa * kA * g[1],
            even_b + kGb * kB * g[1],
            even_b - kGb * kB * g[1],
            g[2]};
  }
};

struct Output {  // A'
  static constexpr int kFrom = 6, kTo = 4;
  template <typename V>
  static Line<V, 4> Apply(const Line<V, 6>& m) {
    const V even_a = m[1] + m[2], odd_a = m[1] - m[2];
    const V even_b = m[3] + m[4], odd_b = m[3] - m[4];
    return {m[0] + even_a + even_b, kA * odd_a + kB * odd_b,
            kA2 * even_a + kB2 * even_b, m[5] + kA3 * odd_a + kB3 * odd_b};
  }
};

struct OutputGradient {  // A
  static constexpr int kFrom = 4, kTo = 6;
  template <typename V>
  static Line<V, 6> Apply(const Line<V, 4>& y) {
    const V even_a = y[0] + kA2 * y[2], odd_a = y[1] + kA2 * y[3];
    const V even_b = y[0] + kB2 * y[2], odd_b = y[1] + kB2 * y[3];
    return {y[0],
            even_a + kA * odd_a,
            even_a - kA * odd_a,
            even_b + kB * odd_b,
            even_b - kB * odd_b,
            y[3]};
  }
};

struct FilterGradient {  // G'
  static constexpr int kFrom = 6, kTo = 3;
  template <typename V>
  static Line<V, 3> Apply(const Line<V, 6>& u) {
    const V even_a = kGa * (u[1] + u[2]), even_b = kGb * (u[3] + u[4]);
    return {kG0 * u[0] + even_a + even_b,
            kGa * kA * (u[1] - u[2]) + kGb * kB * (u[3] - u[4]),
            u[5] + kA2 * even_a + kB2 * even_b};
  }
};

// Applies a transform to both axes of a square, whose entries get(i) gives and
// put(i, value) takes, numbered row by row.
template <typename Transform, typename Get, typename Put>
void OnSquare(const Get& get, const Put& put) {
  using V = decltype(get(0));
  constexpr int kFrom = Transform::kFrom, kTo = Transform::kTo;
  Line<V, kFrom> rows[kTo];
#pragma GCC unroll 6
  for (int x = 0; x < kFrom; ++x) {
    Line<V, kFrom> column;
#pragma GCC unroll 6
    for (int y = 0; y < kFrom; ++y) column[y] = get(y * kFrom + x);
    const Line<V, kTo> line = Transform::Apply(column);
#pragma GCC unroll 6
    for (int y = 0; y < kTo; ++y) rows[y][x] = line[y];
  }
#pragma GCC unroll 6
  for (int y = 0; y < kTo; ++y) {
    const Line<V, kTo> line = Transform::Apply(rows[y]);
#pragma GCC unroll 6
    for (int x = 0; x < kTo; ++x) put(y * kTo + x, line[x]);
  }
}

}  // namespace winograd

}  // namespace fsl

#endif  // FSL_KERNELS_WINOGRAD_LINES_H_
