// The first block's passes of conv3x3.h, as portable kernels. Their sums come
// in RgbParts(rows) parts, where the CPU's own have one for each image.

#ifndef FSL_KERNELS_RGB_PASSES_H_
#define FSL_KERNELS_RGB_PASSES_H_

#include <cstdint>

#include "fsl/kernels/conv3x3.h"

namespace fsl {

// For the rows of all images, or of all pooled maps.
constexpr int64_t RgbParts(int64_t rows) { return rows < 1024 ? rows : 1024; }

template <typename Where, typename T>
void RgbPatchProducts(Where where, Conv3x3 n, const T* x, double* parts);

// Writes the winners if it `chooses`, and else reads them.
template <typename Where, typename T>
void PooledRgb(Where where, Conv3x3 n, const T* x, const float* filters,
               bool chooses, uint8_t* winners, T* y);

template <typename Where, typename T>
void PooledRgbGradient(Where where, Conv3x3 n, const T* x, const T* dy,
                       const uint8_t* winners, float* parts);

}  // namespace fsl

#endif  // FSL_KERNELS_RGB_PASSES_H_
