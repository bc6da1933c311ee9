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
// Either variant.
std::shared_ptr<const Backbone> MakeWrn(const BackboneConfig& config, int size);
std::shared_ptr<const Backbone> MakeVit(const BackboneConfig& config, int size);

inline std::shared_ptr<const Backbone> MakeBackbone(
    const BackboneConfig& config, int size) {
  switch (config.kind()) {
    case BackboneConfig::CONV4:
      return MakeConv4(config, size);
    case BackboneConfig::RESNET12:
      return MakeResNet12(config, size);
    case BackboneConfig::WRN:
    case BackboneConfig::WRN_PREACTIVATION:
      return MakeWrn(config, size);
    case BackboneConfig::VIT:
      return MakeVit(config, size);
  }
  return nullptr;
}

}  // namespace fsl

#endif  // FSL_BACKBONES_BACKBONES_H_
