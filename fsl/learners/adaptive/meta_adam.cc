// Meta-AdaM (Sun and Gao, 2023): two LSTMs choose each tensor's rate and decay,
// and a trial of both directions mixes the gradient with the momentum.

#include <ATen/ops/cat.h>

#include <algorithm>
#include <map>

#include "fsl/learners/maml.h"

namespace fsl {
namespace {

using at::Tensor;

struct AdamUpdate {
  // A two-layer LSTM's output [T, 1, L].
  Tensor Read(const Layers& layers, const std::string& lstm, const Tensor& a,
              const Tensor& b) {
    Tensor x = at::cat({a, b}, 2);
    for (const std::string& layer : {lstm + "1", lstm + "2"}) {
      states[layer] = layers.Lstm(layer, x, states[layer]);
      x = states[layer].hidden;
    }
    return x;
  }

  Weights operator()(const InnerStep& step) {
    const Layers layers(head, "head.", {});
    const Tensor g = TensorMeans(step.gradients).detach();
    const Tensor rates =
        2 * ForStep(layers.Parameter("rates"), step.number) *
        Read(layers, "rate", g, momentum.empty() ? g : TensorMeans(momentum));
    const Tensor decays = ForStep(layers.Parameter("decays"), step.number) *
                          Read(layers, "decay", TensorMeans(step.weights), g);
    const auto along = [&](const Weights& direction) {
      Weights next = step.weights;
      for (int64_t i = 0; auto& [name, w] : next) {
        w = (1 - ForTensor(decays, i, w)) * w -
            ForTensor(rates, i, w) * direction.at(name);
        ++i;
      }
      return next;
    };
    if (momentum.empty()) return along(momentum = step.gradients);
    // The momentum counts only if it lowers the loss.
    const Tensor by_gradient = step.losses_at(along(step.gradients));
    const Tensor by_momentum = step.losses_at(along(momentum));
    const Tensor share =
        ((by_gradient - by_momentum).sigmoid() * by_momentum.lt(step.losses))
            .view({-1, 1, 1});
    for (auto& [name, m] : momentum)
      m = step.gradients.at(name).lerp(m, ForTensor(share, 0, m));
    return along(momentum);
  }

  Model head;
  Weights momentum;
  std::map<std::string, LstmState> states;
};

class MetaAdam : public Maml {
 public:
  using Maml::Maml;

 private:
  void Declare(Initializer& head) const override {
    Maml::Declare(head);
    const int64_t tensors = std::ssize(Adapting()),
                  steps = std::max(loop().steps(), 1);
    for (const std::string lstm : {"rate", "decay"}) {
      head.Lstm(lstm + "1", 2 * tensors, tensors);
      head.Lstm(lstm + "2", tensors, tensors);
    }
    head.Constant("rates", {steps, tensors}, loop().rate());
    head.Constant("decays", {steps, tensors}, 5e-4 * loop().rate());
  }

  InnerUpdate Update(const Model& head) const override {
    return AdamUpdate{head};
  }
};

const RegisteredLearner kMetaAdam({
    .kind = "META_ADAM",
    .about = "MAML with learned rates and a tried momentum (Sun and Gao, 2023)",
    .make = Make<MetaAdam>,
    .has_temperature = true,
    .has_inner_loop = true,
    .tied_to_ways = true,
});

}  // namespace
}  // namespace fsl
