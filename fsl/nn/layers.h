#ifndef FSL_NN_LAYERS_H_
#define FSL_NN_LAYERS_H_

#include <cstdint>
#include <functional>
#include <string>

#include "fsl/base/random.h"
#include "fsl/kernels/batch_norm.h"
#include "fsl/nn/model.h"

namespace fsl {

// Sees the maps after block 0, 1, ... of a convolutional backbone, in the form
// that Layers takes, and gives those to go on with.
using BlockHook = std::function<at::Tensor(int block, const at::Tensor& maps)>;

// All that a forward pass depends on besides the model and the input.
struct Pass {
  // Batch norm takes the batch's moments, and reports new running statistics.
  bool batch_statistics = false;
  // If positive, the moments are those of this many images at the batch's head.
  int64_t measured_images = 0;
  bool dropout = false;
  RandomKey key;
  // Forward calls made in training so far; DropBlock's rate follows it.
  int64_t calls = 0;
  // Blocks keep only their inputs for the way back.
  bool recompute = false;
  // If defined, int64 scalars on the device: one forks `key`, and one is added
  // to `calls`. Unlike those, they can change between replays (replayer.h).
  at::Tensor salt, more_calls;
  const BlockHook* hook = nullptr;
  // A transformer gives its patches' tokens too.
  bool all_tokens = false;
};

struct LstmState {
  at::Tensor hidden, cell;  // [M, B, d]; undefined for zeros
};

// The layers of M models, for one pass. Vectors are [M, B, d]. Maps are
// [B, M C, H, W] and channels-last, so that the models run as one grouped
// convolution while each keeps its own batch statistics.
class Layers {
 public:
  // The batch's share in the new running statistics.
  static constexpr double kMomentum = 0.1;

  // Layer names are relative to `prefix`. `model` must outlive the object.
  Layers(const Model& model, std::string prefix, const Pass& pass)
      : model_(model), prefix_(std::move(prefix)), pass_(pass) {}

  // Also takes maps [B, C, H, W] that all models share.
  at::Tensor Conv(const std::string& layer, const at::Tensor& maps,
                  int64_t stride = 1, bool padded = true) const;
  at::Tensor BatchNorm(const std::string& layer, const at::Tensor& maps,
                       Activation activation = {}, double momentum = kMomentum);
  // Conv and then BatchNorm, which takes over the bias at no cost.
  at::Tensor ConvNorm(const std::string& conv, const std::string& norm,
                      const at::Tensor& maps, Activation activation = {},
                      int64_t stride = 1, bool padded = true);
  at::Tensor DropoutMaps(const std::string& layer, const at::Tensor& maps,
                         double rate) const;
  // Its rate rises linearly from 0 over the first `ramp` calls.
  at::Tensor DropBlock(const std::string& layer, const at::Tensor& maps,
                       double rate, int64_t block, double ramp) const;

  // One model also takes vectors [T, B, d] of any T.
  at::Tensor Linear(const std::string& layer, const at::Tensor& vectors) const;
  at::Tensor LayerNorm(const std::string& layer, const at::Tensor& vectors,
                       double epsilon = 1e-5) const;
  at::Tensor Dropout(const std::string& layer, const at::Tensor& vectors,
                     double rate) const;
  at::Tensor BatchNormVectors(const std::string& layer,
                              const at::Tensor& vectors,
                              Activation activation = {});
  // Batch norm that takes the batch's moments in every pass, and keeps none.
  at::Tensor Standardize(const std::string& layer, const at::Tensor& vectors,
                         Activation activation = {}) const;
  LstmState Lstm(const std::string& layer, const at::Tensor& vectors,
                 const LstmState& state) const;

  // The maps that the pass's hook, if any, makes of the next block's.
  at::Tensor AfterBlock(const at::Tensor& maps) {
    return pass_.hook != nullptr ? (*pass_.hook)(blocks_++, maps) : maps;
  }
  // body(*this, x). It may be called again during the backward pass, on other
  // Layers, so it must own all that it captures.
  at::Tensor Block(
      const at::Tensor& x,
      const std::function<at::Tensor(Layers&, const at::Tensor&)>& body);

  // A tensor that belongs to no layer.
  const at::Tensor& Parameter(const std::string& name) const;
  int64_t models() const;
  const Pass& pass() const { return pass_; }
  // The running statistics [M, C] that the pass has changed so far.
  const Weights& statistics() const { return statistics_; }

 private:
  const at::Tensor& Weight(const std::string& layer) const;
  // Undefined if the layer has none.
  at::Tensor Bias(const std::string& layer) const;
  at::Tensor ConvWithoutBias(const std::string& layer, const at::Tensor& maps,
                             int64_t stride, bool padded) const;
  // Batch norm of maps + `bias` [M, C], which may be undefined. With `filters`,
  // `maps` holds the images of a FirstBlock.
  at::Tensor Normalize(const std::string& layer, const at::Tensor& maps,
                       const at::Tensor& bias, Activation activation,
                       double momentum, const at::Tensor& filters = {});

  const Model& model_;
  std::string prefix_;
  Pass pass_;
  Weights statistics_;
  int blocks_ = 0;
};

// Maps [B, M C, H, W] as [M, B, C, H, W], and back.
at::Tensor SplitModels(const at::Tensor& maps, int64_t models);
at::Tensor JoinModels(const at::Tensor& maps);

}  // namespace fsl

#endif  // FSL_NN_LAYERS_H_
