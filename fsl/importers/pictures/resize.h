// How a picture becomes a pack's square. The arithmetic is Pillow's antialiased
// resize, to the bit, because published results were made with it and
// because a fingerprint must not depend on the CPU.

#ifndef FSL_IMPORTERS_PICTURES_RESIZE_H_
#define FSL_IMPORTERS_PICTURES_RESIZE_H_

#include <cstdint>
#include <string>

#include "fsl/importers/pictures/image.h"

namespace fsl {

enum class ResizeRule : uint8_t {
  kKeep,
  kWhole,   // the whole picture, resized
  kCentre,  // the shorter side to size * 92 / 84, then the centre
};

// A square is kept or resized whole, and any other shape gets kCentre.
// `ready_made_size`, unless 0, is for a benchmark of photographs: only squares
// of that side were prepared by someone, and other squares are originals too.
ResizeRule ChooseResizeRule(int width, int height, int size,
                            int ready_made_size);

// In words, for the pack's record.
std::string DescribeResizeRule(ResizeRule rule, int size);

// A `size` x `size` image.
RgbImage ApplyResizeRule(RgbImage image, ResizeRule rule, int size);

// A pretrained model's own rule: the shorter side, or both, to `outer`, and
// then the centre.
struct Framing {
  int outer = 0;
  bool stretches = false;
  bool bicubic = false;
  // Half of an odd margin; or else to even, as in torchvision's CenterCrop.
  bool rounds_down = false;
  bool mirrors = false;
};
RgbImage ApplyFraming(RgbImage image, const Framing& framing, int size);

}  // namespace fsl

#endif  // FSL_IMPORTERS_PICTURES_RESIZE_H_
