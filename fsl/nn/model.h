// Weights as values. Every tensor's leading axis counts independent models.

#ifndef FSL_NN_MODEL_H_
#define FSL_NN_MODEL_H_

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace fsl {

// A name begins with its owner: "encoder." for the backbone, "head." for the
// learner, "aux." for the objective. No tensor is ever changed in place.
using Weights = std::map<std::string, at::Tensor>;

struct Model {
  Weights weights;
  // Batch norm's running means and variances.
  Weights statistics;
};

// Throws, naming the tensor, if there is none.
const at::Tensor& Lookup(const Weights& weights, const std::string& name);

template <typename Function>
Weights Map(const Weights& weights, const Function& function) {
  Weights result;
  for (const auto& [name, tensor] : weights) result[name] = function(tensor);
  return result;
}

template <typename Function>
Model Map(const Model& model, const Function& function) {
  return {Map(model.weights, function), Map(model.statistics, function)};
}

// The tensors of both, and `later`'s where both have one.
Weights Merge(Weights earlier, const Weights& later);
Model Merge(const Model& earlier, const Model& later);

Model WithPrefix(const Model& model, std::string_view prefix);

// One model as `count` models that share its memory.
Model Expand(const Model& model, int64_t count);

// What a gradient leaves behind.
enum class Graph : uint8_t {
  kFreed,
  kKept,      // the loss can be differentiated again
  kExtended,  // and so can the gradient
};

// The gradient of the scalar `loss`, for those weights that it depends on.
Weights Gradient(const at::Tensor& loss, const Weights& weights,
                 Graph graph = Graph::kFreed);

// The same values as constants, and as new leaves of the autograd graph.
Weights Detached(const Weights& weights);
Weights AsVariables(const Weights& weights);

}  // namespace fsl

#endif  // FSL_NN_MODEL_H_
