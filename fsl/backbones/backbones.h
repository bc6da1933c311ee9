// The backbones, for images of side `size`. Layers are named as in FEAT's
// code, and the transformer's as in timm.

#ifndef FSL_BACKBONES_BACKBONES_H_
#define FSL_BACKBONES_BACKBONES_H_

#include <memory>

#include "fsl/proto/model_config.pb.h"

namespace fsl {

class Backbone;

std::shared_ptr<const Backbone> MakeConv4(const BackboneConfig& config,
                                          int size);
std::shared_ptr<const Backbone> MakeResNet12(const BackboneConfig& config,
                                             int size);
std::shared_ptr<const Backbone> MakeResNet(const BackboneConfig& config,
                                           int size);
// Either variant.
std::shared_ptr<const Backbone> MakeWrn(const BackboneConfig& config, int size);
std::shared_ptr<const Backbone> MakeVit(const BackboneConfig& config, int size);

struct BackboneEntry {
  const char* about;
  std::shared_ptr<const Backbone> (*make)(const BackboneConfig&, int size);
};

// By BackboneConfig::Kind.
inline constexpr BackboneEntry kBackbones[] = {
    {"Four blocks of convolution, batch norm and pooling", MakeConv4},
    {"ResNet-12, as MetaOptNet and FEAT have it", MakeResNet12},
    {"WRN-28-10 with post-activation blocks, as FEAT has it", MakeWrn},
    {"The textbook WRN-28-10", MakeWrn},
    {"A vision transformer, such as DINOv2; by default ViT-S/16", MakeVit},
    {"A ResNet for ImageNet, by default ResNet-10", MakeResNet}};
static_assert(std::size(kBackbones) == BackboneConfig::Kind_ARRAYSIZE);

inline std::shared_ptr<const Backbone> MakeBackbone(
    const BackboneConfig& config, int size) {
  return kBackbones[config.kind()].make(config, size);
}

}  // namespace fsl

#endif  // FSL_BACKBONES_BACKBONES_H_
