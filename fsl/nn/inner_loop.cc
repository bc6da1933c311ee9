#include "fsl/nn/inner_loop.h"

#include <c10/core/GradMode.h>

namespace fsl {

Model Descend(const Model& start, const Weights& fixed, const InnerStep& step,
              const Descent& descent) {
  const bool unrolled = descent.second_order && c10::GradMode::is_enabled();
  const auto detach = [](const at::Tensor& t) { return t.detach(); };
  const Weights held = unrolled ? fixed : Map(fixed, detach);

  Model model = start;
  for (int i = 0; i < descent.steps; ++i) {
    const c10::AutoGradMode with_gradients(true);
    // An alias makes the step's gradient a partial derivative, even where one
    // starting weight was computed from another (ProtoMAML's head).
    const Weights current = Map(model.weights, [&](const at::Tensor& t) {
      return unrolled && t.requires_grad() ? t.alias()
                                           : t.detach().requires_grad_();
    });
    const InnerLoss loss = step({Merge(current, held), model.statistics}, i);
    const Weights gradients = Gradient(
        loss.value, current, unrolled ? Graph::kExtended : Graph::kFreed);

    const c10::AutoGradMode recording(unrolled);
    for (const auto& [name, gradient] : gradients) {
      model.weights[name] = current.at(name).sub(gradient, descent.rate);
    }
    model.statistics = Merge(model.statistics, loss.statistics);
  }

  if (!unrolled) {
    // The adapted value, with the identity as its derivative.
    for (const auto& [name, first] : start.weights) {
      if (!first.requires_grad()) continue;
      at::Tensor& last = model.weights[name];
      last = last.detach() + (first - first.detach());
    }
  }
  model.weights = Merge(model.weights, fixed);
  return model;
}

}  // namespace fsl
