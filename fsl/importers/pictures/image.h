#ifndef FSL_IMPORTERS_PICTURES_IMAGE_H_
#define FSL_IMPORTERS_PICTURES_IMAGE_H_

#include <cstdint>
#include <vector>

namespace fsl {

struct RgbImage {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;  // [height, width, 3]
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_PICTURES_IMAGE_H_
