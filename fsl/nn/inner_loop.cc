#include "fsl/nn/inner_loop.h"

#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/custom_function.h>

#include <functional>

namespace fsl {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

Weights Detached(const Weights& weights) {
  return Map(weights, [](const Tensor& t) { return t.detach(); });
}

// weights - rate slopes, where there is a slope.
Weights Moved(Weights weights, const Weights& slopes, double rate) {
  for (const auto& [name, slope] : slopes) {
    weights[name] = weights.at(name).sub(slope, rate);
  }
  return weights;
}

// The parts of a bundle. From kPath on come the weights before each step.
enum Part : uint8_t { kWeights, kStatistics, kFixed, kData, kPath };

// From the start to the end, with the path in second order.
Bundle Walk(const InnerProblem& problem, const Descent& descent,
            const Bundle& start) {
  const c10::AutoGradMode with_gradients(true);
  Bundle b = start;
  for (int i = 0; i < descent.steps; ++i) {
    if (descent.second_order) b.push_back(b[kWeights]);
    const Weights current = AsVariables(b[kWeights]);
    const InnerLoss loss =
        problem.loss({Merge(current, b[kFixed]), b[kStatistics]}, b[kData], i);
    b[kWeights] =
        Moved(b[kWeights], Gradient(loss.value, current), descent.rate);
    b[kStatistics] = Merge(b[kStatistics], loss.statistics);
  }
  return b;
}

// A step w - rate g(w) takes a later gradient v to v - rate d(g . v)/dw. Here
// kWeights is v, for the adapted and the fixed weights.
Bundle WalkBack(const InnerProblem& problem, const Descent& descent,
                const Bundle& b) {
  const c10::AutoGradMode with_gradients(true);
  Weights v = b[kWeights];
  for (int i = descent.steps - 1; i >= 0; --i) {
    const Weights current = AsVariables(b[kPath + i]);
    const Weights all = Merge(current, AsVariables(b[kFixed]));
    const Tensor loss = problem.loss({all, b[kStatistics]}, b[kData], i).value;
    Tensor product = loss.new_zeros({});
    for (const auto& [name, g] : Gradient(loss, current, Graph::kExtended)) {
      product = product + (g * v.at(name)).sum();
    }
    v = Moved(v, Gradient(product, all), descent.rate);
  }
  return {v};
}

struct Journey : torch::CustomClassHolder {
  // A recording may outlive the journey, so the function holds only the loss.
  Bundle Run(const char* way, decltype(&WalkBack) walk,
             const Bundle& from) const {
    return problem.replayer->Run(
        c10::str(way, descent.steps, " ", descent.rate, " ",
                 descent.second_order),
        std::bind_front(walk, InnerProblem{problem.loss, {}, nullptr}, descent),
        from);
  }

  InnerProblem problem;
  Descent descent;
  Bundle bundle;
};

// NOLINTBEGIN(readability-identifier-naming): LibTorch's names.

// From the adapted and the fixed weights, in the order of their names, to the
// same after the last step.
struct Descended : torch::autograd::Function<Descended> {
  static variable_list forward(AutogradContext* context,
                               at::TensorList /*weights*/,
                               const c10::intrusive_ptr<Journey>& journey) {
    context->saved_data["journey"] = c10::IValue::make_capsule(journey);
    Bundle& b = journey->bundle;
    b = journey->Run("down", Walk, b);
    variable_list outputs;
    for (auto& [name, tensor] : Merge(b[kWeights], b[kFixed])) {
      outputs.push_back(tensor.detach());
    }
    return outputs;
  }

  static variable_list backward(AutogradContext* context,
                                variable_list gradients) {
    const auto journey = c10::static_intrusive_pointer_cast<Journey>(
        context->saved_data["journey"].toCapsule());
    if (journey->descent.second_order) {
      TORCH_CHECK(!at::GradMode::is_enabled(),
                  "Descend has no second derivative");
      Bundle b = journey->bundle;
      b[kWeights] = Merge(b[kWeights], b[kFixed]);
      auto gradient = gradients.begin();
      for (auto& [name, tensor] : b[kWeights]) tensor = *gradient++;
      b = journey->Run("back", WalkBack, b);
      gradients.clear();
      for (const auto& [name, tensor] : b[kWeights])
        gradients.push_back(tensor);
    }
    gradients.emplace_back();  // for the journey
    return gradients;
  }
};

// NOLINTEND(readability-identifier-naming)

}  // namespace

Model Descend(const Model& start, const Weights& fixed,
              const InnerProblem& problem, const Descent& descent) {
  const auto journey = c10::make_intrusive<Journey>();
  journey->problem = problem;
  journey->descent = descent;
  journey->descent.second_order &= c10::GradMode::is_enabled();
  journey->bundle = {Detached(start.weights), start.statistics, Detached(fixed),
                     Detached(problem.data)};
  Weights all = Merge(start.weights, fixed);
  variable_list list;
  for (const auto& [name, tensor] : all) list.push_back(tensor);
  list = Descended::apply(at::TensorList(list), journey);
  auto output = list.begin();
  for (auto& [name, tensor] : all) tensor = *output++;
  return {all, journey->bundle[kStatistics]};
}

Model DescendUnrolled(const Model& start, const Weights& fixed,
                      const InnerProblem& problem, const Descent& descent) {
  Model model = start;
  for (int i = 0; i < descent.steps; ++i) {
    // An alias makes the step's gradient a partial derivative, even where one
    // starting weight was computed from another (ProtoMAML's head).
    const Weights current =
        Map(model.weights, [](const Tensor& t) { return t.alias(); });
    const InnerLoss loss = problem.loss(
        {Merge(current, fixed), model.statistics}, problem.data, i);
    const Weights slopes =
        Gradient(loss.value, current,
                 descent.second_order ? Graph::kExtended : Graph::kFreed);
    model = {Moved(current, slopes, descent.rate),
             Merge(model.statistics, loss.statistics)};
  }
  return {Merge(model.weights, fixed), model.statistics};
}

}  // namespace fsl
