#include "fsl/nn/model.h"

#include <c10/core/AutogradState.h>
#include <torch/csrc/autograd/autograd.h>

#include <vector>

#include "absl/cleanup/cleanup.h"

namespace fsl {

const at::Tensor& Lookup(const Weights& weights, const std::string& name) {
  const auto found = weights.find(name);
  TORCH_CHECK(found != weights.end(), "the model has no tensor ", name);
  return found->second;
}

Weights Merge(Weights earlier, const Weights& later) {
  for (const auto& [name, tensor] : later) earlier[name] = tensor;
  return earlier;
}

Model Merge(const Model& earlier, const Model& later) {
  return {Merge(earlier.weights, later.weights),
          Merge(earlier.statistics, later.statistics)};
}

Model WithPrefix(const Model& model, std::string_view prefix) {
  const auto other = [&](const auto& entry) {
    return !entry.first.starts_with(prefix);
  };
  Model result = model;
  std::erase_if(result.weights, other);
  std::erase_if(result.statistics, other);
  return result;
}

Model Expand(const Model& model, int64_t count) {
  return Map(model, [&](const at::Tensor& tensor) {
    if (tensor.size(0) == count) return tensor;
    std::vector<int64_t> shape = tensor.sizes().vec();
    shape[0] = count;
    return tensor.expand(shape);
  });
}

Weights Gradient(const at::Tensor& loss, const Weights& weights, Graph graph) {
  if (!loss.requires_grad()) return {};
  // A GPU would get a thread of its own, which costs a hand-over in each call.
  c10::AutogradState& state = c10::AutogradState::get_tls_state();
  const absl::Cleanup restore = [&state, before = state] { state = before; };
  state.set_multithreading_enabled(false);
  std::vector<at::Tensor> inputs;
  for (const auto& [name, tensor] : weights) inputs.push_back(tensor);
  const std::vector<at::Tensor> gradients = torch::autograd::grad(
      {loss}, inputs, {}, /*retain_graph=*/graph != Graph::kFreed,
      /*create_graph=*/graph == Graph::kExtended, /*allow_unused=*/true);
  Weights result;
  auto gradient = gradients.begin();
  for (const auto& [name, tensor] : weights) {
    if (gradient->defined()) result[name] = *gradient;
    ++gradient;
  }
  return result;
}

Weights Detached(const Weights& weights) {
  return Map(weights, [](const at::Tensor& tensor) { return tensor.detach(); });
}

Weights AsVariables(const Weights& weights) {
  return Map(weights, [](const at::Tensor& tensor) {
    return tensor.detach().requires_grad_();
  });
}

}  // namespace fsl
