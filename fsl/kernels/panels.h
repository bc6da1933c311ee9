// Products of small matrices that stay in the cache. A panel is a matrix whose
// rows start kPanelWidth floats apart.

#ifndef FSL_KERNELS_PANELS_H_
#define FSL_KERNELS_PANELS_H_

#include <cstdint>

namespace fsl {

inline constexpr int kPanelWidth = 64;
// A product's columns come in multiples of this.
inline constexpr int kColumnStep = 16;

// c [rows, columns] = a [rows, depth] b [depth, columns].
struct PanelProduct {
  int rows, columns, depth;
  const float* a;
  const float* b;
  float* c;
  bool adds;  // to c
};

void Multiply(const PanelProduct& product);
// The same, where `a` holds the transpose, [depth, rows].
void MultiplyTransposed(const PanelProduct& product);

inline constexpr int64_t kScratchFloats = 1 << 19;
// The calling thread's own kScratchFloats, aligned for any vector.
float* Scratch();

// The floating-point operations a second of nothing but multiply-adds, on all
// of LibTorch's threads.
double MeasurePeakRate();

}  // namespace fsl

#endif  // FSL_KERNELS_PANELS_H_
