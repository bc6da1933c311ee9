#include "fsl/weights/timm_names.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "fsl/formats/bytes.h"

namespace fsl {
namespace {

// The first part of a name also tells the layout.
using Renamings = std::vector<std::pair<std::string, std::string>>;

std::vector<Renamings> Layouts() {
  const Renamings transformers_vit = {
      {"embeddings.cls_token", "cls_token"},
      {"embeddings.mask_token", "mask_token"},
      {"embeddings.register_tokens", "reg_token"},
      {"embeddings.position_embeddings", "pos_embed"},
      {"embeddings.patch_embeddings.projection", "patch_embed.proj"},
      {"encoder.layer.", "blocks."},
      {"layernorm_before", "norm1"},
      {"attention.attention.", "attn."},
      {"attention.output.dense", "attn.proj"},
      {"layer_scale1.lambda1", "ls1.gamma"},
      {"layernorm_after", "norm2"},
      {"intermediate.dense", "mlp.fc1"},
      {"output.dense", "mlp.fc2"},
      {"layer_scale2.lambda1", "ls2.gamma"},
      {"layernorm.", "norm."}};
  const Renamings torchvision_vit = {
      {"class_token", "cls_token"},
      {"encoder.pos_embedding", "pos_embed"},
      {"conv_proj", "patch_embed.proj"},
      {"encoder.layers.encoder_layer_", "blocks."},
      {".ln_", ".norm"},
      {"self_attention.in_proj_", "attn.qkv."},
      {"self_attention.out_proj", "attn.proj"},
      {"mlp.0.", "mlp.fc1."},
      {"mlp.3.", "mlp.fc2."},
      {"mlp.linear_", "mlp.fc"},
      {"encoder.ln.", "norm."}};
  Renamings transformers_resnet = {{"embedder.embedder.convolution", "conv1"},
                                   {"embedder.embedder.normalization", "bn1"},
                                   {"shortcut.convolution", "downsample.0"},
                                   {"shortcut.normalization", "downsample.1"}};
  for (int i = 0; i < 4; ++i) {
    transformers_resnet.insert(transformers_resnet.end(),
                               {{absl::StrCat("encoder.stages.", i, ".layers"),
                                 absl::StrCat("layer", i + 1)},
                                {absl::StrCat("layer.", i, ".convolution"),
                                 absl::StrCat("conv", i + 1)},
                                {absl::StrCat("layer.", i, ".normalization"),
                                 absl::StrCat("bn", i + 1)}});
  }
  return {transformers_vit,
          torchvision_vit,
          transformers_resnet,
          {{"register_tokens", "reg_token"}}};
}

// Appends the rows of `more`.
void Stack(const Floats& more, Floats& onto) {
  Require(!more.shape.empty() && more.shape.size() == onto.shape.size() &&
          std::ranges::equal(more.shape | std::views::drop(1),
                             onto.shape | std::views::drop(1)));
  onto.shape[0] += more.shape[0];
  onto.values.insert(onto.values.end(), more.values.begin(), more.values.end());
}

void JoinProjections(TensorFile& file) {
  const auto keys = std::views::keys(file.tensors);
  for (const std::string& name : std::vector(keys.begin(), keys.end())) {
    const auto as = [&](const std::string& part) {
      return absl::StrReplaceAll(name,
                                 {{".attn.query.", ".attn." + part + "."}});
    };
    if (as("qkv") == name || !file.tensors.contains(as("key")) ||
        !file.tensors.contains(as("value")))
      continue;
    Floats& joined = file.tensors[as("qkv")] =
        file.tensors.extract(name).mapped();
    for (const char* part : {"key", "value"})
      Stack(file.tensors.extract(as(part)).mapped(), joined);
  }
}

}  // namespace

void UseTimmNames(TensorFile& file) {
  for (const Renamings& layout : Layouts()) {
    if (std::ranges::none_of(std::views::keys(file.tensors),
                             [&](const std::string& name) {
                               return absl::StrContains(name, layout[0].first);
                             }))
      continue;
    std::map<std::string, Floats> renamed;
    for (auto& [name, tensor] : file.tensors)
      Require(
          renamed.emplace(absl::StrReplaceAll(name, layout), std::move(tensor))
              .second);
    file.tensors = std::move(renamed);
  }
  JoinProjections(file);
}

}  // namespace fsl
