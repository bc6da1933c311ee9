// Padded 3x3 convolutions of stride 1 on the CPU. The input x is
// [B, H, W, groups in], the output y is [B, H, W, groups out], and the weight
// is [groups, out, in, 3, 3]. T is float or Bfloat16; the arithmetic is
// float's.

#ifndef FSL_KERNELS_CONV3X3_H_
#define FSL_KERNELS_CONV3X3_H_

#include <cstdint>

namespace fsl {

struct Conv3x3 {
  int64_t images, height, width, groups, in, out;
};

// By Winograd's F(4x4, 3x3), at a quarter of the multiplications. `in` and
// `out` are multiples of kColumnStep.
template <typename T>
void WinogradOutput(const Conv3x3& n, const T* x, const float* weight, T* y);
template <typename T>
void WinogradInputGradient(const Conv3x3& n, const T* dy, const float* weight,
                           T* dx);
// In parts that are still to be added: [WinogradParts(n), the weight's shape].
template <typename T>
void WinogradWeightGradient(const Conv3x3& n, const T* x, const T* dy,
                            float* parts);
int64_t WinogradParts(const Conv3x3& n);

// For a first layer: `in` is 3, and `out` a multiple of kColumnStep up to this.
inline constexpr int64_t kMostRgbOutputs = 8192;
template <typename T>
void RgbOutput(const Conv3x3& n, const T* x, const float* weight, T* y);
// In parts: [B, the weight's shape].
template <typename T>
void RgbWeightGradient(const Conv3x3& n, const T* x, const T* dy, float* parts);

// A patch has a value for each tap, in a filter's order, and then a 1.
inline constexpr int kTaps = 27, kPatchSize = kTaps + 1;
// Sums of patch x patch over each image: [B, groups, kPatchSize, kPatchSize].
template <typename T>
void RgbPatchProducts(const Conv3x3& n, const T* x, double* sums);

// In place of a window's pixel 0 to 3, where the ReLU is off.
inline constexpr int kNoWinner = 4;

// A first layer with its bias, ReLU and 2x2 max-pooling, whose full maps never
// reach memory. `filters` is [groups, kPatchSize, out]. `winners` has the shape
// of y, and says which pixel gave each output, if any.
template <typename T>
void PooledRgbOutput(const Conv3x3& n, const T* x, const float* filters, T* y,
                     uint8_t* winners);
// With those winners held, y is linear in the filters. This is that map,
template <typename T>
void PooledRgbAtWinners(const Conv3x3& n, const T* x, const float* filters,
                        const uint8_t* winners, T* y);
// and this its transpose, in parts: [B, the filters' shape].
template <typename T>
void PooledRgbGradient(const Conv3x3& n, const T* x, const T* dy,
                       const uint8_t* winners, float* parts);

}  // namespace fsl

#endif  // FSL_KERNELS_CONV3X3_H_
