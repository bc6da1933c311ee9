#ifndef FSL_DATA_LOADER_H_
#define FSL_DATA_LOADER_H_

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fsl/base/random.h"
#include "fsl/episodes/sampling.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/data_config.pb.h"

namespace fsl {

// T tasks of one shape. Images are normalised, and [H, W, 3].
struct Episode {
  at::Tensor support;         // [T, S, ...]
  at::Tensor support_labels;  // [S]
  at::Tensor query;         // [T, Q, ...], or [1, Q, ...] if the tasks share it
  at::Tensor query_labels;  // [Q]
  int64_t ways = 0;
  at::Tensor classes;  // [T or 1, N], as in Draw
};

class DeviceRenderer;

// Turns some classes of a pack into tensors. Its methods are pure, and run on
// the calling thread alone, so that prefetching leaves LibTorch's threads free.
class Loader {
 public:
  Loader(const Pack& pack, Split split, InputConfig input, at::Device device);
  Loader(Pack pack, std::vector<PackClass> classes, InputConfig input,
         at::Device device);

  const std::vector<PackClass>& classes() const { return classes_; }

  // A loader that gives features [B, d] in place of unaugmented images. Row i
  // is that of image `first` + i.
  Loader Holding(at::Tensor features, int64_t first) const;

  // [B, H, W, 3]. Each position has its own random view.
  at::Tensor Images(std::span<const int64_t> images,
                    const AugmentConfig& augment = {},
                    RandomKey key = RandomKey()) const;
  // The same without augmentation or normalisation, in [0, 1], on the CPU.
  at::Tensor Pixels(std::span<const int64_t> images) const;
  at::Tensor Integers(std::span<const int64_t> values) const;
  // The labels of `count` images in a Draw's order.
  at::Tensor Labels(int64_t ways, int64_t count) const;

  // One task for each draw.
  Episode Tasks(std::span<const Draw> draws, const AugmentConfig& augment = {},
                RandomKey key = RandomKey()) const;
  // [views, S, H, W, 3]: differently augmented copies of the supports.
  at::Tensor SupportViews(const Draw& draw, int views,
                          const AugmentConfig& augment, RandomKey key) const;

 private:
  Pack pack_;
  std::vector<PackClass> classes_;
  InputConfig input_;
  at::Device device_;
  std::shared_ptr<const DeviceRenderer> renderer_;  // on a GPU
  at::Tensor features_;
  int64_t first_feature_ = 0;
};

}  // namespace fsl

#endif  // FSL_DATA_LOADER_H_
