#include "fsl/nn/backbone.h"

#include <ATen/ops/cat.h>

#include <algorithm>

namespace fsl {
namespace {

constexpr char kPrefix[] = "encoder.";

// [M, B, C, s, s] to [M, B, d].
at::Tensor Pool(const at::Tensor& maps, BackboneConfig::Pooling pooling) {
  if (pooling == BackboneConfig::AVERAGE) return maps.mean({3, 4});
  if (pooling == BackboneConfig::FLATTEN) return maps.flatten(2);
  return std::get<0>(maps.flatten(3).max(3));
}

}  // namespace

Model Backbone::Init(RandomKey key) const {
  Initializer init(key, kPrefix);
  Declare(init);
  return init.model();
}

int64_t Backbone::features() const {
  return config_.pooling() == BackboneConfig::FLATTEN
             ? channels_ * side_ * side_
             : channels_;
}

Embedding Backbone::Forward(const Model& model, const at::Tensor& images,
                            Pass pass) const {
  if (images.dim() == 3) return {images};
  if (config_.frozen() || config_.frozen_batch_norm())
    pass.batch_statistics = pass.dropout = false;
  pass.recompute = config_.recompute();
  Model own = WithPrefix(model, kPrefix);
  if (config_.frozen()) own.weights = Detached(own.weights);
  TORCH_CHECK(!own.weights.empty(), "the model has no backbone");
  const at::Tensor& any = own.weights.begin()->second;
  const int64_t models = std::max(any.size(0), images.size(0));
  const Model expanded = Expand(own, models);

  const at::ScalarType type = config_.precision() == BackboneConfig::BFLOAT16
                                  ? at::kBFloat16
                                  : any.scalar_type();
  Layers layers(expanded, kPrefix, pass);
  const at::Tensor last =
      Maps(layers, JoinModels(images.to(type).movedim(-1, 2)));
  const at::Tensor maps = SplitModels(last.to(any.scalar_type()), models);
  return {Pool(maps, config_.pooling()), maps, layers.statistics()};
}

Embedding Backbone::Tokens(const Model& model, const at::Tensor& images,
                           Pass pass) const {
  pass.all_tokens = true;
  Embedding e = Forward(model, images, pass);
  e.features = e.maps.flatten(3).mT();
  if (e.features.size(2) == patches())
    e.features = at::cat({e.features.mean(2, /*keepdim=*/true), e.features}, 2);
  return e;
}

}  // namespace fsl
