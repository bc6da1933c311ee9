// The ResNet of He et al. (2016) with basic blocks, named as in torchvision.

#include <ATen/ops/max_pool2d.h>

#include <functional>
#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int kStages = 4;

Tensor BasicBlock(const std::string& b, bool halves, Layers& layers,
                  const Tensor& x) {
  Tensor y = layers.ConvNorm(b + "conv1", b + "bn1", x, kRelu, halves ? 2 : 1);
  y = layers.ConvNorm(b + "conv2", b + "bn2", y);
  return (y + (halves ? layers.ConvNorm(b + "downsample.0", b + "downsample.1",
                                        x, {}, 2)
                      : x))
      .relu_();
}

class ResNet : public Backbone {
 public:
  ResNet(const BackboneConfig& config, int size)
      : Backbone(config, 8 * config.resnet().width(), (size + 31) / 32),
        each_(config.resnet().blocks()) {}

  std::vector<int64_t> block_channels() const override {
    std::vector<int64_t> all(kStages * each_);
    for (int i = 0; i < std::ssize(all); ++i)
      all[i] = config().resnet().width() << (i / each_);
    return all;
  }

 private:
  std::string Name(int i) const {
    return c10::str("layer", i / each_ + 1, ".", i % each_, ".");
  }
  bool Halves(int i) const { return i > 0 && i % each_ == 0; }

  void Declare(Initializer& init) const override {
    int64_t in = config().resnet().width();
    init.HeConv("conv1", 3, in, 7);
    init.BatchNorm("bn1", in);
    for (int i = 0; const int64_t out : block_channels()) {
      const std::string b = Name(i);
      init.HeConv(b + "conv1", in, out, 3);
      init.BatchNorm(b + "bn1", out);
      init.HeConv(b + "conv2", out, out, 3);
      init.BatchNorm(b + "bn2", out);
      if (Halves(i++)) {
        init.HeConv(b + "downsample.0", in, out, 1);
        init.BatchNorm(b + "downsample.1", out);
      }
      in = out;
    }
  }

  Tensor Maps(Layers& layers, Tensor x) const override {
    x = layers.Block(x, [](Layers& own, const Tensor& images) {
      return at::max_pool2d(own.ConvNorm("conv1", "bn1", images, kRelu, 2), 3,
                            2, 1);
    });
    for (int i = 0; i < kStages * each_; ++i)
      x = layers.AfterBlock(
          layers.Block(x, std::bind_front(BasicBlock, Name(i), Halves(i))));
    return x;
  }

  int each_;
};

}  // namespace

std::shared_ptr<const Backbone> MakeResNet(const BackboneConfig& config,
                                           int size) {
  return std::make_shared<ResNet>(config, size);
}

}  // namespace fsl
