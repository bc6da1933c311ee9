// ResNet-12 with DropBlock, as MetaOptNet defined it.

#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/max_pool2d.h>

#include <array>
#include <functional>
#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr std::array kWidthFactors = {1.0, 2.5, 5.0, 10.0};
constexpr double kLeak = 0.1;
// DropBlock's rate rises linearly over this many forward calls.
constexpr double kDropBlockRamp = 40000;

std::string BlockName(int i) { return "layer" + std::to_string(i + 1) + ".0."; }

Tensor Residual(const ResNet12Config& config, int i, Layers& layers,
                const Tensor& x) {
  const std::string b = BlockName(i);
  Tensor y = layers.ConvNorm(b + "conv1", b + "bn1", x, {kLeak});
  y = layers.ConvNorm(b + "conv2", b + "bn2", y, {kLeak});
  y = layers.ConvNorm(b + "conv3", b + "bn3", y);
  // The activation is monotonic, so it can follow the pooling.
  y = at::max_pool2d(
      y + layers.ConvNorm(b + "downsample.0", b + "downsample.1", x), 2);
  y = config.plain_relu_after_sum() ? y.relu() : at::leaky_relu(y, kLeak);
  if (i < 2) return layers.DropoutMaps(b + "drop", y, config.drop_rate());
  return layers.DropBlock(b + "drop", y, config.drop_rate(),
                          config.drop_block_size(), kDropBlockRamp);
}

class ResNet12 : public Backbone {
 public:
  ResNet12(const BackboneConfig& config, int size)
      : Backbone(config, 10 * config.resnet12().width(), size / 16) {}

  std::vector<int64_t> block_channels() const override {
    std::vector<int64_t> all(kWidthFactors.size());
    for (size_t i = 0; i < all.size(); ++i)
      all[i] = kWidthFactors[i] * config().resnet12().width();
    return all;
  }

 private:
  void Declare(Initializer& init) const override {
    int64_t in = 3;
    for (int i = 0; i < std::ssize(kWidthFactors); ++i) {
      const std::string b = BlockName(i);
      const int64_t out = block_channels()[i];
      init.HeConv(b + "conv1", in, out, 3);
      init.HeConv(b + "conv2", out, out, 3);
      init.HeConv(b + "conv3", out, out, 3);
      init.HeConv(b + "downsample.0", in, out, 1);
      for (const char* norm : {"bn1", "bn2", "bn3", "downsample.1"}) {
        init.BatchNorm(b + norm, out);
      }
      in = out;
    }
  }

  Tensor Maps(Layers& layers, Tensor x) const override {
    for (int i = 0; i < std::ssize(kWidthFactors); ++i) {
      x = layers.AfterBlock(
          layers.Block(x, std::bind_front(Residual, config().resnet12(), i)));
    }
    return x;
  }
};

}  // namespace

std::shared_ptr<const Backbone> MakeResNet12(const BackboneConfig& config,
                                             int size) {
  return std::make_shared<ResNet12>(config, size);
}

}  // namespace fsl
