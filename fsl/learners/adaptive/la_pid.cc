// LA-PID (Yu et al., 2024): each inner step is a PID controller's, whose gains
// a small network chooses for each tensor:
//
//   w -= a (g + kI I + kD D),  I = 0.9 I + g,  D = 0.9 D + 0.1 (g - the last
//   g).
//
// I and D start from 0 in every task.

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>

#include "fsl/learners/maml.h"

namespace fsl {
namespace {

using at::Tensor;

struct PidUpdate {
  Weights operator()(const InnerStep& step) {
    const Layers layers(head, "head.", {});
    const Weights deviations = Map(step.weights, [](const Tensor& w) {
      return (w.flatten(1).var({1}, /*unbiased=*/true, /*keepdim=*/true) +
              1e-12)
          .sqrt();
    });
    const Tensor summary =
        at::cat({TensorMeans(step.weights), TensorMeans(deviations),
                 TensorMeans(step.gradients).detach()},
                2);
    const std::vector<Tensor> gains =
        layers.Linear("fc2", layers.Linear("fc1", summary).relu())
            .relu()
            .chunk(2, -1);
    const Tensor rates = ForStep(layers.Parameter("rates"), step.number);
    Weights next = step.weights;
    for (int64_t i = 0; auto& [name, w] : next) {
      const Tensor g = step.gradients.at(name).detach().add(w, 1e-4);
      Tensor &sum = integral[name], &change = derivative[name];
      sum = step.number == 0 ? g : g.add(sum.detach(), 0.9);
      change = step.number == 0 ? at::zeros_like(g)
                                : (g - last[name]).lerp(change.detach(), 0.9);
      last[name] = g;
      w = w - ForTensor(rates, i, w) * (g + ForTensor(gains[0], i, w) * sum +
                                        ForTensor(gains[1], i, w) * change);
      ++i;
    }
    return next;
  }

  Model head;
  Weights integral, derivative, last;
};

class LaPid : public Maml {
 public:
  using Maml::Maml;

 private:
  void Declare(Initializer& head) const override {
    Maml::Declare(head);
    const int64_t tensors = std::ssize(Adapting());
    head.Affine("fc1", {2 * tensors, 3 * tensors});
    head.Affine("fc2", {2 * tensors, 2 * tensors});
    head.Constant("rates", {std::max(loop().steps(), 1), tensors},
                  loop().rate());
  }

  InnerUpdate Update(const Model& head) const override {
    return PidUpdate{head};
  }
};

const RegisteredLearner kLaPid({
    .kind = "LA_PID",
    .about =
        "MAML whose steps are a learned PID controller's (Yu et al., 2024)",
    .make = Make<LaPid>,
    .has_temperature = true,
    .has_inner_loop = true,
    .tied_to_ways = true,
});

}  // namespace
}  // namespace fsl
