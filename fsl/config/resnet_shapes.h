#ifndef FSL_CONFIG_RESNET_SHAPES_H_
#define FSL_CONFIG_RESNET_SHAPES_H_

#include <algorithm>
#include <array>

namespace fsl {

struct ResNetShape {
  int depth;
  std::array<int, 4> blocks;  // of each stage
  bool bottleneck = false;
};

inline constexpr ResNetShape kResNetShapes[] = {
    {10, {1, 1, 1, 1}},         {18, {2, 2, 2, 2}},
    {34, {3, 4, 6, 3}},         {50, {3, 4, 6, 3}, true},
    {101, {3, 4, 23, 3}, true}, {152, {3, 8, 36, 3}, true}};

// Null if there is none.
inline const ResNetShape* ResNetOfDepth(int depth) {
  const auto* found =
      std::ranges::find(kResNetShapes, depth, &ResNetShape::depth);
  return found == std::end(kResNetShapes) ? nullptr : found;
}

}  // namespace fsl

#endif  // FSL_CONFIG_RESNET_SHAPES_H_
