// The ResNet of He et al. (2016), as torchvision has and names it.

#include <ATen/ops/max_pool2d.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "fsl/backbones/backbones.h"
#include "fsl/config/resnet_shapes.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

using at::Tensor;

struct Residual {
  struct Convolution {
    int64_t out, side, stride = 1;
  };
  int64_t out() const { return path.back().out; }
  bool projects() const { return stride > 1 || in != out(); }

  std::string name;
  int64_t in, stride;
  std::vector<Convolution> path;
};

std::vector<Residual> ResidualsOf(const ResNetConfig& config) {
  const ResNetShape& shape = *ResNetOfDepth(config.depth());
  std::vector<Residual> all;
  for (int stage = 0; stage < 4; ++stage) {
    for (int i = 0; i < shape.blocks[stage]; ++i) {
      const int64_t w = config.width() << stage,
                    stride = stage > 0 && i == 0 ? 2 : 1;
      Residual block{c10::str("layer", stage + 1, ".", i, "."),
                     all.empty() ? w : all.back().out(),
                     stride,
                     {{w, 3, stride}, {w, 3}}};
      if (shape.bottleneck) block.path = {{w, 1}, {w, 3, stride}, {4 * w, 1}};
      all.push_back(block);
    }
  }
  return all;
}

Tensor ApplyResidual(const Residual& b, Layers& layers, const Tensor& x) {
  Tensor y = x;
  for (size_t i = 1; i <= b.path.size(); ++i) {
    y = layers.ConvNorm(c10::str(b.name, "conv", i), c10::str(b.name, "bn", i),
                        y, i < b.path.size() ? kRelu : Activation(),
                        b.path[i - 1].stride);
  }
  return (y + (b.projects()
                   ? layers.ConvNorm(b.name + "downsample.0",
                                     b.name + "downsample.1", x, {}, b.stride)
                   : x))
      .relu_();
}

class ResNet : public Backbone {
 public:
  ResNet(const BackboneConfig& config, int size)
      : Backbone(config, ResidualsOf(config.resnet()).back().out(),
                 (size + 31) / 32),
        blocks_(ResidualsOf(config.resnet())) {}

  std::vector<int64_t> block_channels() const override {
    std::vector<int64_t> all(blocks_.size());
    std::ranges::transform(blocks_, all.begin(), &Residual::out);
    return all;
  }

 private:
  void Declare(Initializer& init) const override {
    init.HeConv("conv1", 3, blocks_[0].in, 7);
    init.BatchNorm("bn1", blocks_[0].in);
    for (const Residual& b : blocks_) {
      int64_t in = b.in;
      for (int i = 0; const auto& [out, side, stride] : b.path) {
        init.HeConv(c10::str(b.name, "conv", ++i), std::exchange(in, out), out,
                    side);
        init.BatchNorm(c10::str(b.name, "bn", i), out);
      }
      if (b.projects()) {
        init.HeConv(b.name + "downsample.0", b.in, b.out(), 1);
        init.BatchNorm(b.name + "downsample.1", b.out());
      }
    }
  }

  Tensor Maps(Layers& layers, Tensor x) const override {
    x = layers.Block(x, [](Layers& own, const Tensor& images) {
      return at::max_pool2d(own.ConvNorm("conv1", "bn1", images, kRelu, 2), 3,
                            2, 1);
    });
    for (const Residual& block : blocks_)
      x = layers.AfterBlock(
          layers.Block(x, std::bind_front(ApplyResidual, block)));
    return x;
  }

  std::vector<Residual> blocks_;
};

}  // namespace

std::shared_ptr<const Backbone> MakeResNet(const BackboneConfig& config,
                                           int size) {
  return std::make_shared<ResNet>(config, size);
}

}  // namespace fsl
