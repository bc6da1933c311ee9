// Four blocks of 3x3 convolution, batch norm, ReLU and 2x2 max-pooling.

#include <string>

#include "fsl/backbones/backbones.h"
#include "fsl/nn/backbone.h"

namespace fsl {
namespace {

constexpr int kBlocks = 4;

class Conv4 : public Backbone {
 public:
  Conv4(const BackboneConfig& config, int size)
      : Backbone(config, config.conv4().width(),
                 size >> config.conv4().pooled_blocks()) {}

  std::vector<int64_t> block_channels() const override {
    std::vector<int64_t> all(kBlocks, channels());
    return all;
  }

 private:
  void Declare(Initializer& init) const override {
    for (int i = 0; i < kBlocks; ++i) {
      const std::string block = std::to_string(i);
      init.Affine(block + ".0", {channels(), i == 0 ? 3 : channels(), 3, 3});
      init.BatchNorm(block + ".1", channels());
    }
  }

  at::Tensor Maps(Layers& layers, at::Tensor x) const override {
    for (int i = 0; i < kBlocks; ++i) {
      const std::string block = std::to_string(i);
      const bool pools = i < config().conv4().pooled_blocks();
      x = layers.AfterBlock(layers.ConvNorm(block + ".0", block + ".1", x,
                                            pools ? kReluAndPool : kRelu));
    }
    return x;
  }
};

}  // namespace

std::shared_ptr<const Backbone> MakeConv4(const BackboneConfig& config,
                                          int size) {
  return std::make_shared<Conv4>(config, size);
}

}  // namespace fsl
