#ifndef FSL_NN_BACKBONE_H_
#define FSL_NN_BACKBONE_H_

#include <cstdint>
#include <vector>

#include "fsl/base/random.h"
#include "fsl/nn/initializer.h"
#include "fsl/nn/layers.h"
#include "fsl/nn/model.h"
#include "fsl/proto/model_config.pb.h"

namespace fsl {

struct Embedding {
  at::Tensor features;  // [M, B, d]
  at::Tensor maps;      // [M, B, C, s, s], which the features pool
  Weights statistics;   // those that the pass changed
};

// A stateless feature extractor for square images. Its weights' names begin
// with "encoder.".
class Backbone {
 public:
  virtual ~Backbone() = default;

  Model Init(RandomKey key) const;

  // `images` is [M, B, H, W, 3]. Either it or the model may have 1 for M.
  // Features [M, B, d] that a frozen backbone gave earlier pass through.
  Embedding Forward(const Model& model, const at::Tensor& images,
                    Pass pass) const;
  // The same, but `features` is [M, B, 1 + P, C]: the class token or the maps'
  // mean, and then each patch or position.
  Embedding Tokens(const Model& model, const at::Tensor& images,
                   Pass pass) const;

  int64_t channels() const { return channels_; }  // C
  int64_t side() const { return side_; }  // s; 0 if the input is too small
  int64_t features() const;               // d
  virtual int64_t patches() const { return side_ * side_; }  // P
  // Of the maps that a BlockHook sees.
  virtual std::vector<int64_t> block_channels() const = 0;

 protected:
  Backbone(BackboneConfig config, int64_t channels, int64_t side)
      : config_(std::move(config)), channels_(channels), side_(side) {}

  const BackboneConfig& config() const { return config_; }

 private:
  virtual void Declare(Initializer& init) const = 0;
  // From images to the last maps, both in the form that Layers takes.
  virtual at::Tensor Maps(Layers& layers, at::Tensor x) const = 0;

  BackboneConfig config_;
  int64_t channels_;
  int64_t side_;
};

}  // namespace fsl

#endif  // FSL_NN_BACKBONE_H_
