#include "fsl/config/backbone_name.h"

#include <tuple>

namespace fsl {

std::string BackboneName(const BackboneConfig& config) {
  if (config.kind() == BackboneConfig::CONV4) return "Conv4";
  if (config.kind() == BackboneConfig::RESNET12) return "ResNet-12";
  if (config.kind() == BackboneConfig::RESNET)
    return "ResNet-" + std::to_string(config.resnet().depth());
  if (config.kind() != BackboneConfig::VIT) return "WRN";
  const VitConfig& vit = config.vit();
  for (const auto& [letter, width, depth] :
       {std::tuple("S", 384, 12), {"B", 768, 12}, {"L", 1024, 24}}) {
    if (vit.width() == width && vit.depth() == depth)
      return std::string("ViT-") + letter + "/" + std::to_string(vit.patch());
  }
  return "ViT";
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
