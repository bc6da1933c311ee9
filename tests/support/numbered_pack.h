#ifndef TESTS_SUPPORT_NUMBERED_PACK_H_
#define TESTS_SUPPORT_NUMBERED_PACK_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "fsl/packs/pack.h"

namespace fsl {

// 16 classes of 10 to 13 images of 16 x 16; every fourth is a test class. A
// pixel's red is the image's number, its green 10 y and its blue 10 x.
inline Pack NumberedPack() {
  PackInfo info{.size = 16};
  int64_t images = 0;
  for (int c = 0; c < 16; ++c) {
    info.classes.push_back({std::to_string(c),
                            c % 4 == 1 ? Split::kTest : Split::kTrain, images,
                            10 + c % 4});
    images += info.classes.back().count;
  }
  const auto pixels = std::make_shared<std::vector<uint8_t>>();
  for (int image = 0; image < images; ++image) {
    for (int i = 0; i < 16 * 16; ++i) {
      for (const int value : {image, i / 16 * 10, i % 16 * 10}) {
        pixels->push_back(value);
      }
    }
  }
  return {info, std::shared_ptr<const uint8_t>(pixels, pixels->data())};
}

// The index of the class that holds `image`, or -1.
inline int64_t ClassOf(const std::vector<PackClass>& classes, int64_t image) {
  for (int64_t c = 0; c < std::ssize(classes); ++c) {
    const int64_t offset = image - classes[c].first;
    if (offset >= 0 && offset < classes[c].count) return c;
  }
  return -1;
}

}  // namespace fsl

#endif  // TESTS_SUPPORT_NUMBERED_PACK_H_
