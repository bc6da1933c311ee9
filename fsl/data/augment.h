// Augmentation in two steps: drawing a view's parameters, and applying them.

#ifndef FSL_DATA_AUGMENT_H_
#define FSL_DATA_AUGMENT_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "fsl/base/random.h"
#include "fsl/data/image.h"
#include "fsl/proto/data_config.pb.h"

namespace fsl {

// The default is the evaluation transform.
struct View {
  // Of the stored image, in place of the central square.
  std::optional<Box> crop;
  int shift_down = 0;
  int shift_right = 0;
  std::vector<Jitter> jitter;  // in the order applied
  bool grey = false;
  double blur_sigma = 0;
  bool flip = false;
};

// For a stored square of side `stored`. Each operation has its own random
// sequence, so leaving one out does not change the others' draws.
View DrawView(const AugmentConfig& config, int stored, RandomKey key);

// The side that an uncropped image is resized to, and the margin then cut off.
struct Centring {
  int outer, margin;
};
Centring CentringOf(const InputConfig& input);

// A square of side input.size(), which must be set; not yet normalised.
template <typename T>
Image<T> ApplyView(const View& view, const InputConfig& input, Image<T> image);

}  // namespace fsl

#endif  // FSL_DATA_AUGMENT_H_
