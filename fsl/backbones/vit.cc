// The vision transformer (Dosovitskiy et al., 2021), with a class token, and
// with DINOv2's layer scale and registers (Oquab et al., 2024).

#include <ATen/ops/_upsample_bicubic2d_aa.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/upsample_bicubic2d.h>
#include <c10/core/GradMode.h>

#include <cmath>
#include <functional>
#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kInitialVariance = 0.02 * 0.02;
// About so many tokens' activations stay in a processor's cache.
constexpr int64_t kTokensAtOnce = 2100;

std::string VitBlockName(int i) { return "blocks." + std::to_string(i) + "."; }

// On M models' tokens [M, B, T, d].
Tensor Transform(const std::string& b, const VitConfig& config, Layers& layers,
                 const Tensor& tokens) {
  const auto norm = [&](const char* layer, const Tensor& x) {
    return layers.LayerNorm(b + layer, x, config.epsilon());
  };
  const auto scaled = [&](const char* gamma, const Tensor& y) {
    return config.layer_scale()
               ? y * layers.Parameter(b + gamma).unsqueeze(1).type_as(y)
               : y;
  };
  const int64_t heads = config.heads();
  Tensor x = tokens.flatten(1, 2);
  const Tensor qkv =  // [3, M B, heads, T, d / heads]
      layers.Linear(b + "attn.qkv", norm("norm1", x))
          .reshape({-1, tokens.size(2), 3, heads, tokens.size(3) / heads})
          .permute({2, 0, 3, 1, 4});
  const std::vector<Tensor> parts = qkv.unbind();
  const Tensor attention =
      (parts[0] / std::sqrt(qkv.size(-1))).matmul(parts[1].mT()).softmax(-1);
  x = x + scaled("ls1.gamma",
                 layers.Linear(
                     b + "attn.proj",
                     attention.matmul(parts[2]).transpose(1, 2).reshape_as(x)));
  const Tensor hidden = layers.Linear(b + "mlp.fc1", norm("norm2", x));
  return (x +
          scaled("ls2.gamma", layers.Linear(b + "mlp.fc2", at::gelu(hidden))))
      .reshape_as(tokens);
}

// The same without gradients, for one model's tokens [B, T, d], which it
// overwrites. Gives only the first `kept`.
Tensor TransformFast(const std::string& b, const VitConfig& config,
                     const Layers& layers, Tensor x, int64_t kept) {
  const auto get = [&](const std::string& name) {
    return layers.Parameter(b + name)[0];
  };
  const auto norm = [&](const std::string& layer) {
    return at::layer_norm(x, {x.size(2)}, get(layer + ".weight"),
                          get(layer + ".bias"), config.epsilon());
  };
  const auto linear = [&](const std::string& layer, const Tensor& y) {
    return at::linear(y, get(layer + ".weight"), get(layer + ".bias"));
  };
  const auto add = [&](const char* gamma, const Tensor& y) {
    config.layer_scale() ? x.addcmul_(y, get(gamma)) : x.add_(y);
  };
  const Tensor qkv = linear("attn.qkv", norm("norm1"))
                         .unflatten(2, {3, config.heads(), -1})
                         .permute({2, 0, 3, 1, 4});
  const Tensor attended = at::scaled_dot_product_attention(
      qkv[0].narrow(2, 0, kept), qkv[1], qkv[2]);
  x = x.narrow(1, 0, kept);
  add("ls1.gamma", linear("attn.proj", attended.transpose(1, 2).flatten(2)));
  Tensor hidden = linear("mlp.fc1", norm("norm2"));
  add("ls2.gamma", linear("mlp.fc2", at::gelu_(hidden)));
  return x;
}

class Vit : public Backbone {
 public:
  Vit(const BackboneConfig& config, int size)
      : Backbone(config, config.vit().width(), 1),
        grid_(size / config.vit().patch()) {}

  int64_t patches() const override { return grid_ * grid_; }
  std::vector<int64_t> block_channels() const override { return {}; }

 private:
  void Declare(Initializer& init) const override {
    const int64_t d = channels(), patch = config().vit().patch();
    const auto linear = [&](const std::string& layer, int64_t in, int64_t out) {
      init.Normal(layer + ".weight", {out, in}, kInitialVariance);
      init.Constant(layer + ".bias", {out}, 0);
    };
    init.Affine("patch_embed.proj", {d, 3, patch, patch});
    init.Normal("cls_token", {1, 1, d}, kInitialVariance);
    init.Normal("pos_embed", {1, 1 + stored_grid() * stored_grid(), d},
                kInitialVariance);
    if (const int registers = config().vit().registers(); registers > 0)
      init.Normal("reg_token", {1, registers, d}, kInitialVariance);
    for (int i = 0; i < config().vit().depth(); ++i) {
      const std::string b = VitBlockName(i);
      init.Norm(b + "norm1", d);
      linear(b + "attn.qkv", d, 3 * d);
      linear(b + "attn.proj", d, d);
      init.Norm(b + "norm2", d);
      linear(b + "mlp.fc1", d, 4 * d);
      linear(b + "mlp.fc2", 4 * d, d);
      if (!config().vit().layer_scale()) continue;
      init.Constant(b + "ls1.gamma", {d}, 1);
      init.Constant(b + "ls2.gamma", {d}, 1);
    }
    init.Norm("norm", d);
  }

  int64_t stored_grid() const {
    return config().vit().grid() > 0 ? config().vit().grid() : grid_;
  }

  // From the stored positions [M, 1, 1 + P, d] to those of the input.
  Tensor Positions(const Tensor& stored) const {
    if (stored_grid() == grid_) return stored;
    Tensor map =
        stored.select(1, 0).slice(1, 1).mT().unflatten(2, {stored_grid(), -1});
    map = config().vit().antialias()
              ? at::_upsample_bicubic2d_aa(map, {grid_, grid_}, false)
              : at::upsample_bicubic2d(map, {grid_, grid_}, false);
    return at::cat({stored.narrow(2, 0, 1), map.flatten(2).mT().unsqueeze(1)},
                   2);
  }

  // [M, B, T, d]: the class token, the patches and any registers.
  Tensor Tokenize(const Layers& layers, const Tensor& images) const {
    const Tensor patches =
        SplitModels(layers.Conv("patch_embed.proj", images,
                                config().vit().patch(), /*padded=*/false),
                    layers.models())
            .flatten(3)
            .mT();
    const auto learned = [&](const char* name) {
      return layers.Parameter(name).type_as(images).expand(
          {-1, patches.size(1), -1, -1});
    };
    const Tensor x = at::cat({learned("cls_token"), patches}, 2) +
                     Positions(layers.Parameter("pos_embed")).type_as(images);
    return config().vit().registers() > 0
               ? at::cat({x, learned("reg_token")}, 2)
               : x;
  }

  // The class token as a map of side 1, or it and the patches as a column.
  Tensor Maps(Layers& layers, Tensor x) const override {
    const VitConfig& own = config().vit();
    const int64_t kept = layers.pass().all_tokens ? 1 + patches() : 1;
    x = Tokenize(layers, x);
    if (c10::GradMode::is_enabled() || layers.models() > 1 ||
        x.scalar_type() == at::kBFloat16) {
      for (int i = 0; i < own.depth(); ++i)
        x = layers.Block(x, std::bind_front(Transform, VitBlockName(i), own));
    } else {
      const int64_t tokens = x.size(2);
      std::vector<Tensor> parts =
          x[0].split(x.is_cpu() ? 1 + kTokensAtOnce / tokens : x.size(1));
      for (Tensor& part : parts) {
        for (int i = 0; i < own.depth(); ++i)
          part = TransformFast(VitBlockName(i), own, layers, part,
                               i + 1 < own.depth() ? tokens : kept);
      }
      x = at::cat(parts).unsqueeze(0);
    }
    x = x.narrow(2, 0, kept);
    return JoinModels(layers.LayerNorm("norm", x.flatten(1, 2), own.epsilon())
                          .view_as(x)
                          .mT()
                          .unsqueeze(-1));
  }

  int64_t grid_;
};

}  // namespace

std::shared_ptr<const Backbone> MakeVit(const BackboneConfig& config,
                                        int size) {
  return std::make_shared<Vit>(config, size);
}

}  // namespace fsl
