#include "fsl/weights/foreign_shapes.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "fsl/config/text.h"

namespace fsl {
namespace {

constexpr int kHeadWidth = 64, kMostHeads = 16;  // in every usual ViT

// Of a tensor's axis; 0 if there is none.
int Length(const TensorFile& file, const std::string& name, size_t axis = 0) {
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end() || axis >= found->second.shape.size())
    return 0;
  return static_cast<int>(
      std::min<int64_t>(found->second.shape[axis], 1 << 20));
}

void SetImageNetInput(InputConfig& input) {
  input.set_size(224);
  input.mutable_photo()->set_rule(PhotoConfig::CROP);
  input.mutable_photo()->set_share(224.0 / 256);
}

void GuessVit(const TensorFile& file, RunConfig& config) {
  config.mutable_backbone()->set_kind(BackboneConfig::VIT);
  VitConfig& vit = *config.mutable_backbone()->mutable_vit();
  vit.set_width(Length(file, "encoder.cls_token", 2));
  vit.set_heads(std::clamp(vit.width() / kHeadWidth, 1, kMostHeads));
  vit.set_patch(Length(file, "encoder.patch_embed.proj.weight", 2));
  vit.set_depth(0);
  while (Length(file, absl::StrCat("encoder.blocks.", vit.depth(),
                                   ".norm1.weight")) > 0)
    vit.set_depth(vit.depth() + 1);
  vit.set_grid(std::sqrt(Length(file, "encoder.pos_embed", 1)));
  config.mutable_input()->set_size(vit.patch() * vit.grid());
  if (Length(file, "encoder.blocks.0.ls1.gamma") > 0) vit.set_layer_scale(true);
  if (const int registers = Length(file, "encoder.reg_token", 1);
      registers > 0) {
    vit.set_registers(registers);
    vit.set_antialias(true);
  }
  // DINOv2 stores positions for 518 pixels, and its authors test it on 224.
  if (config.input().size() == 518) {
    SetImageNetInput(*config.mutable_input());
    config.mutable_input()->mutable_photo()->set_bicubic(true);
  }
}

void GuessResNet(const TensorFile& file, RunConfig& config) {
  config.mutable_backbone()->set_kind(BackboneConfig::RESNET);
  ResNetConfig& resnet = *config.mutable_backbone()->mutable_resnet();
  resnet.set_width(Length(file, "encoder.conv1.weight"));
  resnet.set_depth(2 +
                   std::ranges::count_if(file.tensors, [](const auto& tensor) {
                     return tensor.first.starts_with("encoder.layer") &&
                            absl::StrContains(tensor.first, ".conv");
                   }));
  SetImageNetInput(*config.mutable_input());
}

}  // namespace

RunConfig GuessConfig(const TensorFile& file, bool is_libfewshot) {
  RunConfig config;
  BackboneConfig& backbone = *config.mutable_backbone();
  InputConfig& input = *config.mutable_input();
  input.set_size(84);
  input.set_normalization(InputConfig::IMAGENET);
  const int width = Length(file, "encoder.layer1.0.conv1.weight");
  if (Length(file, "encoder.cls_token") > 0) {
    GuessVit(file, config);
  } else if (const int narrow = Length(file, "encoder.0.0.weight");
             narrow > 0) {
    backbone.set_kind(BackboneConfig::CONV4);
    backbone.mutable_conv4()->set_width(narrow);
    backbone.set_pooling(is_libfewshot ? BackboneConfig::FLATTEN
                                       : BackboneConfig::MAX);
    if (is_libfewshot) input.set_normalization(InputConfig::MINI_IMAGENET);
  } else if (Length(file, "encoder.conv1.weight") == 0) {
    backbone.set_kind(BackboneConfig::RESNET12);
    backbone.mutable_resnet12()->set_width(width);
    input.set_normalization(InputConfig::MINI_IMAGENET);
  } else if (Length(file, "encoder.layer4.0.conv1.weight") > 0) {
    GuessResNet(file, config);
  } else if (Length(file, "encoder.layer2.0.shortcut.0.weight") > 0) {
    backbone.set_kind(BackboneConfig::WRN_PREACTIVATION);
    backbone.mutable_wrn()->set_widen(width / 16);
  } else {
    backbone.set_kind(BackboneConfig::WRN);
    backbone.mutable_wrn()->set_widen(width / 16);
    input.set_normalization(InputConfig::CIFAR);
  }

  const int rows = Length(file, "head.linear.weight");
  if (Length(file, "head.w_qs.weight") > 0) {
    ParseStoredText(Length(file, "head.w_qs.bias") > 0
                        ? "kind: FEAT feat { attention_bias: true }"
                        : "kind: FEAT",
                    *config.mutable_learner());
  } else if (rows > 0) {
    config.mutable_learner()->set_kind(rows == 1 ? "UNICORN_MAML" : "MAML");
    if (rows > 1) config.mutable_episode()->set_ways(rows);
    if (backbone.has_resnet12())
      backbone.mutable_resnet12()->set_plain_relu_after_sum(true);
  }
  return config;
}

}  // namespace fsl
