#include "fsl/config/backbone_name.h"

namespace fsl {

std::string BackboneName(const BackboneConfig& config) {
  if (config.kind() == BackboneConfig::CONV4) return "Conv4";
  if (config.kind() == BackboneConfig::RESNET12) return "ResNet-12";
  if (config.kind() == BackboneConfig::RESNET)
    return "ResNet-" + std::to_string(2 + 8 * config.resnet().blocks());
  if (config.kind() != BackboneConfig::VIT) return "WRN";
  const VitConfig& vit = config.vit();
  return vit.patch() == 16 && vit.width() == 384 && vit.depth() == 12
             ? "ViT-S/16"
             : "ViT";
}

std::string LabelAsRun(std::string label, const std::string& backbone) {
  for (const std::string named : {"Conv4", "ResNet-12", "WRN", "ViT-S/16"}) {
    const size_t at = label.find("(" + named + ")");
    if (at != label.npos && !backbone.empty() && backbone != named)
      return label.insert(at + 1, backbone + ", paper: ");
  }
  return label;
}

}  // namespace fsl
