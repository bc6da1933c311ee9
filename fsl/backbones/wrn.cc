// The two networks that go by the name WRN-28-10: three stages of four blocks.

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

using at::Tensor;

struct Block {
  std::string name;
  int64_t in, out, stride;

  bool projects() const { return in != out || stride != 1; }
};

std::vector<Block> Blocks(int64_t stem, int64_t widen, int64_t first_stride) {
  std::vector<Block> blocks;
  int64_t in = stem;
  for (int stage = 0; stage < 3; ++stage) {
    const int64_t out = (16 * widen) << stage;
    for (int i = 0; i < 4; ++i) {
      const int64_t stride = stage == 0 ? first_stride : 2;
      blocks.push_back(
          {"layer" + std::to_string(stage + 1) + "." + std::to_string(i) + ".",
           in, out, i == 0 ? stride : 1});
      in = out;
    }
  }
  return blocks;
}

std::vector<int64_t> Widths(const std::vector<Block>& blocks) {
  std::vector<int64_t> widths(blocks.size());
  std::ranges::transform(blocks, widths.begin(), &Block::out);
  return widths;
}

Tensor PostActivationStem(Layers& layers, const Tensor& x) {
  return layers.ConvNorm("conv1", "bn1", x, kRelu);
}

Tensor PostActivationBlock(const Block& b, double dropout, Layers& layers,
                           const Tensor& x) {
  Tensor y =
      layers.ConvNorm(b.name + "conv1", b.name + "bn1", x, kRelu, b.stride);
  y = layers.DropoutMaps(b.name + "drop", y, dropout);
  y = layers.ConvNorm(b.name + "conv2", b.name + "bn2", y);
  const Tensor skip =
      b.projects() ? layers.ConvNorm(b.name + "downsample.0",
                                     b.name + "downsample.1", x, {}, b.stride)
                   : x;
  return (y + skip).relu_();
}

Tensor PreActivationBlock(const Block& b, double dropout, Layers& layers,
                          const Tensor& x) {
  Tensor y = layers.BatchNorm(b.name + "bn1", x, kRelu);
  y = layers.Conv(b.name + "conv1", y);
  y = layers.DropoutMaps(b.name + "drop", y, dropout);
  y = layers.BatchNorm(b.name + "bn2", y, kRelu);
  y = layers.Conv(b.name + "conv2", y, b.stride);
  return y +
         (b.projects() ? layers.Conv(b.name + "shortcut.0", x, b.stride) : x);
}

// The last stage is never recomputed. Its maps are small, and are gone before
// the way back reaches its peak of memory.
Tensor Stages(const std::vector<Block>& blocks,
              decltype(&PreActivationBlock) body, double dropout,
              Layers& layers, Tensor x) {
  for (const Block& b : blocks) {
    x = b.out == blocks.back().out
            ? body(b, dropout, layers, x)
            : layers.Block(x, std::bind_front(body, b, dropout));
    x = layers.AfterBlock(x);
  }
  return x;
}

class PostActivationWrn : public Backbone {
 public:
  PostActivationWrn(const BackboneConfig& config, int size)
      : Backbone(config, 64 * config.wrn().widen(), (size + 7) / 8),
        blocks_(Blocks(8 * config.wrn().widen(), config.wrn().widen(), 2)) {}

  std::vector<int64_t> block_channels() const override {
    return Widths(blocks_);
  }

 private:
  void Declare(Initializer& init) const override {
    const int64_t stem = blocks_[0].in;
    init.Affine("conv1", {stem, 3, 3, 3});  // for its bias
    init.HeConv("conv1", 3, stem, 3);
    init.BatchNorm("bn1", stem);
    for (const Block& b : blocks_) {
      init.HeConv(b.name + "conv1", b.in, b.out, 3);
      init.BatchNorm(b.name + "bn1", b.out);
      init.HeConv(b.name + "conv2", b.out, b.out, 3);
      init.BatchNorm(b.name + "bn2", b.out);
      if (!b.projects()) continue;
      init.HeConv(b.name + "downsample.0", b.in, b.out, 1);
      init.BatchNorm(b.name + "downsample.1", b.out);
    }
  }

  Tensor Maps(Layers& layers, Tensor x) const override {
    x = layers.Block(x, PostActivationStem);
    x = Stages(blocks_, PostActivationBlock, config().wrn().dropout(), layers,
               x);
    return x;
  }

  std::vector<Block> blocks_;
};

class PreActivationWrn : public Backbone {
 public:
  PreActivationWrn(const BackboneConfig& config, int size)
      : Backbone(config, 64 * config.wrn().widen(), (size + 3) / 4),
        blocks_(Blocks(16, config.wrn().widen(), 1)) {}

  std::vector<int64_t> block_channels() const override {
    return Widths(blocks_);
  }

 private:
  void Declare(Initializer& init) const override {
    init.Affine("conv1", {blocks_[0].in, 3, 3, 3});
    for (const Block& b : blocks_) {
      init.BatchNorm(b.name + "bn1", b.in);
      init.Affine(b.name + "conv1", {b.out, b.in, 3, 3});
      init.BatchNorm(b.name + "bn2", b.out);
      init.Affine(b.name + "conv2", {b.out, b.out, 3, 3});
      if (b.projects()) init.Affine(b.name + "shortcut.0", {b.out, b.in, 1, 1});
    }
    init.BatchNorm("bn1", channels());
  }

  Tensor Maps(Layers& layers, Tensor x) const override {
    x = layers.Conv("conv1", x);
    x = Stages(blocks_, PreActivationBlock, config().wrn().dropout(), layers,
               x);
    // The reference gives this one layer the momentum 0.9.
    return layers.BatchNorm("bn1", x, kRelu, /*momentum=*/0.9);
  }

  std::vector<Block> blocks_;
};

}  // namespace

std::shared_ptr<const Backbone> MakeWrn(const BackboneConfig& config,
                                        int size) {
  if (config.kind() == BackboneConfig::WRN_PREACTIVATION) {
    return std::make_shared<PreActivationWrn>(config, size);
  }
  return std::make_shared<PostActivationWrn>(config, size);
}

}  // namespace fsl
