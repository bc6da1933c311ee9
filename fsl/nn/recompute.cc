#include "fsl/nn/recompute.h"

#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>

#include <string>
#include <vector>

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// f on a list: the weights in the order of their names, then x.
struct Call : torch::CustomClassHolder {
  Tensor operator()(at::TensorList inputs) const {
    Weights weights;
    for (size_t i = 0; i < names.size(); ++i) weights[names[i]] = inputs[i];
    return f(weights, inputs.back());
  }

  PureFunction f;
  std::vector<std::string> names;
};

struct Recomputed : torch::autograd::Function<Recomputed> {
  // NOLINTNEXTLINE(readability-identifier-naming): LibTorch's name.
  static Tensor forward(AutogradContext* context, at::TensorList inputs,
                        const c10::intrusive_ptr<Call>& call) {
    context->save_for_backward(inputs.vec());
    context->saved_data["call"] = c10::IValue::make_capsule(call);
    return (*call)(inputs);
  }

  // NOLINTNEXTLINE(readability-identifier-naming): LibTorch's name.
  static variable_list backward(AutogradContext* context,
                                const variable_list& gradients) {
    const bool higher_order = at::GradMode::is_enabled();
    const at::AutoGradMode recording(true);
    variable_list inputs = context->get_saved_variables();
    for (Tensor& input : inputs) {
      input = higher_order && input.requires_grad()
                  ? input.alias()
                  : input.detach().requires_grad_();
    }
    const auto call = c10::static_intrusive_pointer_cast<Call>(
        context->saved_data["call"].toCapsule());
    variable_list result = torch::autograd::grad(
        {(*call)(inputs)}, inputs, gradients, /*retain_graph=*/higher_order,
        /*create_graph=*/higher_order, /*allow_unused=*/true);
    result.emplace_back();  // for `call`
    return result;
  }
};

}  // namespace

Tensor Recompute(const PureFunction& f, const Weights& weights,
                 const Tensor& x) {
  const auto call = c10::make_intrusive<Call>();
  call->f = f;
  variable_list inputs;
  for (const auto& [name, weight] : weights) {
    call->names.push_back(name);
    inputs.push_back(weight);
  }
  inputs.push_back(x);
  return Recomputed::apply(at::TensorList(inputs), call);
}

}  // namespace fsl
