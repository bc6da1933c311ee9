#ifndef FSL_CONFIG_NORMALIZATION_H_
#define FSL_CONFIG_NORMALIZATION_H_

#include <array>

#include "fsl/proto/data_config.pb.h"

namespace fsl {

// Of red, green and blue, for pixels from 0 to 1.
struct Normalization {
  std::array<double, 3> mean, deviation;
};

inline Normalization NormalizationOf(const InputConfig& input) {
  switch (input.normalization()) {
    case InputConfig::IMAGENET:
      break;
    case InputConfig::MINI_IMAGENET:
      return {{120.39586422 / 255, 115.59361427 / 255, 104.54012653 / 255},
              {70.68188272 / 255, 68.27635443 / 255, 72.54505529 / 255}};
    case InputConfig::CIFAR:
      return {{125.3 / 255, 123.0 / 255, 113.9 / 255},
              {63.0 / 255, 62.1 / 255, 66.7 / 255}};
    case InputConfig::HALF:
      return {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}};
    case InputConfig::INVERTED:
      return {{1, 1, 1}, {-1, -1, -1}};
    case InputConfig::CUSTOM:
      return {{input.mean(0), input.mean(1), input.mean(2)},
              {input.deviation(0), input.deviation(1), input.deviation(2)}};
  }
  return {{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}};
}

}  // namespace fsl

#endif  // FSL_CONFIG_NORMALIZATION_H_
