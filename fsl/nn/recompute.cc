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
    variable_list wanted;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const bool needed = context->needs_input_grad(i);
      inputs[i] = higher_order ? inputs[i].alias()
                               : inputs[i].detach().requires_grad_(needed);
      if (needed) wanted.push_back(inputs[i]);
    }
    const auto call = c10::static_intrusive_pointer_cast<Call>(
        context->saved_data["call"].toCapsule());
    const variable_list found = torch::autograd::grad(
        {(*call)(inputs)}, wanted, gradients, /*retain_graph=*/higher_order,
        /*create_graph=*/higher_order, /*allow_unused=*/true);
    variable_list result(inputs.size() + 1);  // the last is for `call`
    for (size_t i = 0, next = 0; i < inputs.size(); ++i) {
      if (context->needs_input_grad(i)) result[i] = found[next++];
    }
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
