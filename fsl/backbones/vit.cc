// The vision transformer (Dosovitskiy et al., 2021), with a class token.

#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>

#include <cmath>
#include <functional>
#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr double kEpsilon = 1e-6;
constexpr double kInitialVariance = 0.02 * 0.02;

std::string VitBlockName(int i) { return "blocks." + std::to_string(i) + "."; }

// On M models' tokens [M, B, T, d].
Tensor Transform(const std::string& b, int64_t heads, Layers& layers,
                 const Tensor& tokens) {
  Tensor x = tokens.flatten(1, 2);
  const Tensor qkv =  // [3, M B, heads, T, d / heads]
      layers.Linear(b + "attn.qkv", layers.LayerNorm(b + "norm1", x, kEpsilon))
          .reshape({-1, tokens.size(2), 3, heads, tokens.size(3) / heads})
          .permute({2, 0, 3, 1, 4});
  const std::vector<Tensor> parts = qkv.unbind();
  const Tensor attention =
      (parts[0] / std::sqrt(qkv.size(-1))).matmul(parts[1].mT()).softmax(-1);
  x = x +
      layers.Linear(b + "attn.proj",
                    attention.matmul(parts[2]).transpose(1, 2).reshape_as(x));
  const Tensor hidden =
      layers.Linear(b + "mlp.fc1", layers.LayerNorm(b + "norm2", x, kEpsilon));
  return (x + layers.Linear(b + "mlp.fc2", at::gelu(hidden)))
      .reshape_as(tokens);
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
    init.Normal("pos_embed", {1, 1 + grid_ * grid_, d}, kInitialVariance);
    for (int i = 0; i < config().vit().depth(); ++i) {
      const std::string b = VitBlockName(i);
      init.Norm(b + "norm1", d);
      linear(b + "attn.qkv", d, 3 * d);
      linear(b + "attn.proj", d, d);
      init.Norm(b + "norm2", d);
      linear(b + "mlp.fc1", d, 4 * d);
      linear(b + "mlp.fc2", 4 * d, d);
    }
    init.Norm("norm", d);
  }

  // The class token as a map of side 1, or all tokens as a column.
  Tensor Maps(Layers& layers, Tensor x) const override {
    const VitConfig& own = config().vit();
    const at::ScalarType type = x.scalar_type();
    x = layers.Conv("patch_embed.proj", x, own.patch(), /*padded=*/false);
    const Tensor patches = SplitModels(x, layers.models()).flatten(3).mT();
    const Tensor token = layers.Parameter("cls_token")
                             .to(type)
                             .expand({-1, patches.size(1), -1, -1});
    x = at::cat({token, patches}, 2) + layers.Parameter("pos_embed").to(type);
    for (int i = 0; i < own.depth(); ++i) {
      x = layers.Block(
          x, std::bind_front(Transform, VitBlockName(i), own.heads()));
    }
    if (!layers.pass().all_tokens) x = x.narrow(2, 0, 1);
    return JoinModels(layers.LayerNorm("norm", x.flatten(1, 2), kEpsilon)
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
