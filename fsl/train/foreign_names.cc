#include "fsl/train/foreign_names.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "fsl/formats/bytes.h"

namespace fsl {
namespace {

constexpr int kHeadWidth = 64;  // in every usual ViT

// Empty for a tensor to drop.
std::string OurName(absl::string_view name, bool has_one_vector) {
  absl::ConsumePrefix(&name, "module.");
  if (absl::ConsumePrefix(&name, "slf_attn."))
    return absl::StrCat("head.", name);
  if (absl::ConsumePrefix(&name, "fcone."))
    return absl::StrCat("head.linear.", name);
  // MAML's head, for which Unicorn-MAML has only a placeholder.
  if (absl::ConsumePrefix(&name, "encoder.fc."))
    return has_one_vector ? "" : absl::StrCat("head.linear.", name);
  while (absl::ConsumePrefix(&name, "encoder.") ||
         absl::ConsumePrefix(&name, "module.") ||
         absl::ConsumePrefix(&name, "backbone.")) {
  }
  const bool dropped = name.starts_with("head.") || name.starts_with("fc.") ||
                       name == "masked_embed" ||
                       name.ends_with(".num_batches_tracked");
  return dropped ? "" : absl::StrCat("encoder.", name);
}

// Of a tensor's axis; 0 if there is none.
int Length(const TensorFile& file, const std::string& name, size_t axis = 0) {
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end() || axis >= found->second.shape.size())
    return 0;
  return static_cast<int>(
      std::min<int64_t>(found->second.shape[axis], 1 << 20));
}

void GuessVit(const TensorFile& file, RunConfig& config) {
  config.mutable_backbone()->set_kind(BackboneConfig::VIT);
  VitConfig& vit = *config.mutable_backbone()->mutable_vit();
  vit.set_width(Length(file, "encoder.cls_token", 2));
  vit.set_heads(std::max(vit.width() / kHeadWidth, 1));
  vit.set_patch(Length(file, "encoder.patch_embed.proj.weight", 2));
  vit.set_depth(0);
  while (Length(file, absl::StrCat("encoder.blocks.", vit.depth(),
                                   ".norm1.weight")) > 0)
    vit.set_depth(vit.depth() + 1);
  const int grid = std::sqrt(Length(file, "encoder.pos_embed", 1));
  config.mutable_input()->set_size(vit.patch() * grid);
}

}  // namespace

void UseOurNames(TensorFile& file) {
  const bool has_one_vector =
      std::ranges::any_of(file.tensors, [](const auto& tensor) {
        return tensor.first.ends_with("fcone.weight");
      });
  std::map<std::string, Floats> renamed;
  for (auto& [name, tensor] : file.tensors) {
    const std::string ours = OurName(name, has_one_vector);
    if (!ours.empty() && !renamed.emplace(ours, std::move(tensor)).second)
      throw FormatError("has two tensors that both mean " + ours);
  }
  file.tensors = std::move(renamed);
}

std::optional<RunConfig> GuessConfig(const TensorFile& file) {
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
    backbone.set_pooling(BackboneConfig::MAX);
  } else if (width == 0) {
    return std::nullopt;
  } else if (Length(file, "encoder.conv1.weight") == 0) {
    backbone.set_kind(BackboneConfig::RESNET12);
    backbone.mutable_resnet12()->set_width(width);
    input.set_normalization(InputConfig::MINI_IMAGENET);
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
    config.mutable_learner()->set_kind(LearnerConfig::FEAT);
  } else if (rows > 0) {
    config.mutable_learner()->set_kind(rows == 1 ? LearnerConfig::UNICORN_MAML
                                                 : LearnerConfig::MAML);
    if (rows > 1) config.mutable_episode()->set_ways(rows);
    if (backbone.has_resnet12())
      backbone.mutable_resnet12()->set_plain_relu_after_sum(true);
  }
  return config;
}

}  // namespace fsl
