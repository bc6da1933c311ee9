#ifndef FSL_PACKS_DEMO_H_
#define FSL_PACKS_DEMO_H_

#include <string>

#include "fsl/packs/pack.h"

namespace fsl {

// The built-in data set: 100 classes, split 64/16/20, of 60 images of 32 x 32.
// A class is a figure of a few strokes, drawn in any colour with a random pose.
// Some of its images share a background, which is a shortcut that only partly
// works. The bytes are the same on every machine.
//
// Each other `domain` gives a shifted variant, with figures of its own, and its
// own tint, contrast, stripes, stroke width and noise.
Pack MakeDemoPack(const std::string& domain = "");

}  // namespace fsl

#endif  // FSL_PACKS_DEMO_H_
