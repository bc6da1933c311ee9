// The meta-learner LSTM (Ravi and Larochelle, 2017). For every weight, one
// shared LSTM reads the loss and the gradient, and drives two gates:
//
//   w = sigmoid(f) w - sigmoid(i) g.

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>

#include "fsl/learners/maml.h"

namespace fsl {
namespace {

using at::Tensor;

constexpr int64_t kUnits = 20;

// A logarithm and a sign, [..., 1] to [..., 2] (Andrychowicz et al., 2016).
Tensor Preprocessed(const Tensor& x) {
  constexpr double kRange = 10;
  const Tensor large = x.abs().ge(std::exp(-kRange));
  return at::cat({((x.abs() + 1e-8).log() / kRange).where(large, -1),
                  x.sign().where(large, std::exp(kRange) * x)},
                 -1);
}

// All tensors' entries, [T, P, 1].
Tensor InOneColumn(const Weights& tensors) {
  std::vector<Tensor> parts;
  for (const auto& [name, tensor] : tensors) parts.push_back(tensor.flatten(1));
  return at::cat(parts, 1).unsqueeze(-1);
}

struct LstmUpdate {
  Weights operator()(const InnerStep& step) {
    const Layers layers(head, "head.", {});
    const Tensor w = InOneColumn(step.weights),
                 g = InOneColumn(step.gradients).detach();
    const Tensor loss =
        Preprocessed(step.losses.view({-1, 1, 1})).expand({-1, w.size(1), -1});
    state = layers.Lstm("lstm", at::cat({loss, Preprocessed(g)}, -1), state);
    const auto gate = [&](const char* layer, Tensor& last) {
      last = layers.Linear(
          layer,
          at::cat({state.hidden, w, last.defined() ? last : at::zeros_like(g)},
                  -1));
      return last.sigmoid();
    };
    const Tensor all = gate("forget", forget) * w - gate("input", input) * g;
    Weights next = step.weights;
    for (int64_t first = 0; auto& [name, tensor] : next) {
      const int64_t count = tensor.numel() / tensor.size(0);
      tensor = all.narrow(1, first, count).reshape_as(tensor);
      first += count;
    }
    return next;
  }

  Model head;
  LstmState state;
  Tensor forget, input;
};

class MetaLstm : public Maml {
 public:
  using Maml::Maml;

 private:
  // It starts as gradient descent at `rate`, with a slight decay.
  void Declare(Initializer& head) const override {
    Maml::Declare(head);
    head.Lstm("lstm", 4, kUnits);
    const double rate = std::clamp(loop().rate(), 1e-6, 0.5);
    for (const auto& [gate, bias] :
         {std::pair<std::string, double>("forget", 5),
          {"input", std::log(rate / (1 - rate))}}) {
      head.Uniform(gate + ".weight", {1, kUnits + 2}, 0.01);
      head.Constant(gate + ".bias", {1}, bias);
    }
  }

  InnerUpdate Update(const Model& head) const override {
    return LstmUpdate{head};
  }
};

const RegisteredLearner kMetaLstm({
    .kind = "META_LSTM",
    .about = "An LSTM as the inner optimiser (Ravi and Larochelle, 2017)",
    .make = Make<MetaLstm>,
    .has_temperature = true,
    .has_inner_loop = true,
    .tied_to_ways = true,
});

}  // namespace
}  // namespace fsl
