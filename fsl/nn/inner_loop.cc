#include "fsl/nn/inner_loop.h"

#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/custom_function.h>

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// weights - rate gradients, where there is a gradient.
Weights Stepped(Weights weights, const Weights& gradients, double rate) {
  for (const auto& [name, gradient] : gradients) {
    weights[name] = weights.at(name).sub(gradient, rate);
  }
  return weights;
}

// The parts of a bundle. From kPath on come the weights before each step.
enum Part : uint8_t { kWeights, kStatistics, kFixed, kData, kPath };

// From the start to the end, with the path in second order.
Bundle Unroll(const InnerProblem& problem, const Descent& descent,
              const Bundle& start) {
  const c10::AutoGradMode with_gradients(true);
  Bundle b = start;
  for (int i = 0; i < descent.steps; ++i) {
    if (descent.second_order) b.push_back(b[kWeights]);
    const Weights current = AsVariables(b[kWeights]);
    const InnerLoss loss =
        problem.loss({Merge(current, b[kFixed]), b[kStatistics]}, b[kData], i);
    b[kWeights] =
        Stepped(b[kWeights], Gradient(loss.value.sum(), current), descent.rate);
    b[kStatistics] = Merge(b[kStatistics], loss.statistics);
  }
  return b;
}

// A step w - rate g(w) takes a later gradient v to v - rate d(g . v)/dw. Here
// kWeights is v, for the adapted and the fixed weights.
Bundle Backpropagate(const InnerProblem& problem, const Descent& descent,
                     const Bundle& b) {
  const c10::AutoGradMode with_gradients(true);
  Weights v = b[kWeights];
  for (int i = descent.steps - 1; i >= 0; --i) {
    const Weights current = AsVariables(b[kPath + i]);
    const Weights all = Merge(current, AsVariables(b[kFixed]));
    const Tensor loss =
        problem.loss({all, b[kStatistics]}, b[kData], i).value.sum();
    Tensor product = loss.new_zeros({});
    for (const auto& [name, g] : Gradient(loss, current, Graph::kExtended)) {
      product = product + (g * v.at(name)).sum();
    }
    v = Stepped(v, Gradient(product, all), descent.rate);
  }
  return {v};
}

struct InnerLoop : torch::CustomClassHolder {
  // A recording may outlive the loop, so the function holds only the loss.
  Bundle Run(const char* way, decltype(&Backpropagate) pass,
             const Bundle& from) const {
    return problem.replayer->Run(
        c10::str(way, descent.steps, " ", descent.rate, " ",
                 descent.second_order),
        std::bind_front(pass, InnerProblem{problem.loss, {}, nullptr}, descent),
        from);
  }

  InnerProblem problem;
  Descent descent;
  Bundle bundle;
};

// NOLINTBEGIN(readability-identifier-naming): LibTorch's names.

// From the adapted and the fixed weights, in the order of their names, to the
// same after the last step.
struct InnerLoopFunction : torch::autograd::Function<InnerLoopFunction> {
  static variable_list forward(AutogradContext* context,
                               at::TensorList /*weights*/,
                               const c10::intrusive_ptr<InnerLoop>& loop) {
    context->saved_data["loop"] = c10::IValue::make_capsule(loop);
    Bundle& b = loop->bundle;
    b = loop->Run("forward", Unroll, b);
    variable_list outputs;
    for (auto& [name, tensor] : Merge(b[kWeights], b[kFixed])) {
      outputs.push_back(tensor.detach());
    }
    return outputs;
  }

  static variable_list backward(AutogradContext* context,
                                variable_list gradients) {
    const auto loop = c10::static_intrusive_pointer_cast<InnerLoop>(
        context->saved_data["loop"].toCapsule());
    if (loop->descent.second_order) {
      TORCH_CHECK(!at::GradMode::is_enabled(),
                  "Descend has no second derivative");
      Bundle b = loop->bundle;
      b[kWeights] = Merge(b[kWeights], b[kFixed]);
      auto gradient = gradients.begin();
      for (auto& [name, tensor] : b[kWeights]) tensor = *gradient++;
      b = loop->Run("backward", Backpropagate, b);
      gradients.clear();
      for (const auto& [name, tensor] : b[kWeights])
        gradients.push_back(tensor);
    }
    gradients.emplace_back();  // for the loop
    return gradients;
  }
};

// NOLINTEND(readability-identifier-naming)

}  // namespace

Model Descend(const Model& start, const Weights& fixed,
              const InnerProblem& problem, const Descent& descent) {
  if (descent.update) return DescendUnrolled(start, fixed, problem, descent);
  const auto loop = c10::make_intrusive<InnerLoop>();
  loop->problem = problem;
  loop->descent = descent;
  loop->descent.second_order &= c10::GradMode::is_enabled();
  loop->bundle = {Detached(start.weights), start.statistics, Detached(fixed),
                  Detached(problem.data)};
  Weights all = Merge(start.weights, fixed);
  variable_list list;
  for (const auto& [name, tensor] : all) list.push_back(tensor);
  list = InnerLoopFunction::apply(at::TensorList(list), loop);
  auto output = list.begin();
  for (auto& [name, tensor] : all) tensor = *output++;
  return {all, loop->bundle[kStatistics]};
}

Model DescendUnrolled(const Model& start, const Weights& fixed,
                      const InnerProblem& problem, const Descent& descent) {
  const bool recording = c10::GradMode::is_enabled();
  Model model = start;
  for (int i = 0; i < descent.steps; ++i) {
    const auto loss_at = [&](const Weights& weights) {
      return problem.loss({Merge(weights, fixed), model.statistics},
                          problem.data, i);
    };
    InnerStep step{.number = i, .losses_at = [&](const Weights& weights) {
                     const c10::NoGradGuard no_gradients;
                     return loss_at(weights).value;
                   }};
    InnerLoss loss;
    {
      const c10::AutoGradMode with_gradients(true);
      // An alias makes the step's gradient a partial derivative, even where one
      // starting weight was computed from another (ProtoMAML's head).
      step.weights = Map(model.weights, [&](const Tensor& t) {
        return recording && t.requires_grad() ? t.alias()
                                              : t.detach().requires_grad_();
      });
      loss = loss_at(step.weights);
      step.gradients = Gradient(
          loss.value.sum(), step.weights,
          recording && descent.second_order ? Graph::kExtended : Graph::kFreed);
    }
    step.losses = loss.value.detach();
    model = {descent.update
                 ? descent.update(step)
                 : Stepped(step.weights, step.gradients, descent.rate),
             Merge(model.statistics, loss.statistics)};
  }
  return {Merge(model.weights, fixed), model.statistics};
}

}  // namespace fsl
