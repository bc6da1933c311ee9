// Batch norm, a leaky ReLU and 2x2 max-pooling as one portable kernel, with its
// first two derivatives. Maps are [B, H, W, C], and T is their stored type.
//
// With the moments' r = (variance + epsilon)^-1/2 and u = (x - mean) r,
//
//   y = activation(pool(scale u + shift)).

#ifndef FSL_KERNELS_NORM_PASSES_H_
#define FSL_KERNELS_NORM_PASSES_H_

#include <cstdint>

#include "fsl/kernels/portable.h"

namespace fsl {

struct NormShape {
  // The pixels that the moments are taken from, or 1 if they are given.
  FSL_PORTABLE double measured_pixels() const {
    return measured_images > 0 ? 1.0 * measured_images * height * width : 1;
  }

  int64_t images, height, width, channels;
  int64_t measured_images;  // at the batch's head
  bool pools;
};

// Rows of C numbers that a call needs as scratch.
constexpr int64_t NormScratchRows(const NormShape& n) {
  return 3 * Parts(n.images * n.height * n.width) + 5;
}

// What all three calls read. The forward one writes `winners` and `inverse`,
// and the moments unless they are given.
template <typename T>
struct NormCall {
  NormShape shape;
  double epsilon;
  Wide<T> leak;
  const T* x;
  const Wide<T>*scale, *shift;
  Wide<T>*mean, *variance, *inverse;  // [C]; the inverse is r
  // The x that wins each window, [B, ceil(H/2), ceil(W/2), C]; without pooling,
  // x itself.
  T* winners;
  Wide<T>* scratch;
};

// One array for each of x, the scale and the shift.
template <typename T>
struct NormGradients {
  T* x;
  Wide<T>*scale, *shift;
};

// The gradients `first` of sum(dy y), and those of sum(weights first).
template <typename T>
struct NormCurvature {
  const T* dy;
  NormGradients<T> first, weights;
  T *of_x, *of_dy;
  Wide<T>* of_scale;  // the shift's is zero
};

// Where is Cpu or Cuda.
template <typename Where, typename T>
void NormForward(Where where, NormCall<T> norm, T* y);
template <typename Where, typename T>
void NormBackward(Where where, NormCall<T> norm, const T* dy,
                  NormGradients<T> d);
template <typename Where, typename T>
void NormSecond(Where where, NormCall<T> norm, NormCurvature<T> d);

}  // namespace fsl

#endif  // FSL_KERNELS_NORM_PASSES_H_
