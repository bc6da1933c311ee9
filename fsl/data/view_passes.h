// ApplyView and normalisation for a whole batch, as a portable kernel.

#ifndef FSL_DATA_VIEW_PASSES_H_
#define FSL_DATA_VIEW_PASSES_H_

#include <cstdint>

#include "fsl/data/pixel.h"

namespace fsl {

// A View of one stored image, as plain data.
struct ViewPlan {
  int64_t image;
  // This part of it is resized to `outer`, and `margin` is then cut off.
  Box box;
  int outer, margin;
  int shift_down, shift_right;
  int jitters;
  Jitter jitter[4];
  bool grey, flip;
  double blur_sigma;
};

// Channel c of the input is gain[c] colour[bgr ? 2 - c : c] + offset[c].
struct Scaling {
  float gain[3], offset[3];
  bool bgr;
};

struct ViewBatch {
  int64_t count;
  int stored, size;       // the images' sides, before and after
  const uint8_t* pixels;  // [any, stored, stored, 3]
  const ViewPlan* plans;  // [count]
  Scaling scaling;
  float *out, *scratch;  // both [count, size, size, 3]
};

template <typename Where>
void RenderViews(Where where, ViewBatch batch);

}  // namespace fsl

#endif  // FSL_DATA_VIEW_PASSES_H_
