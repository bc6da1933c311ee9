// Meta-SGD (Li et al., 2017): MAML with a learned rate for every weight.

#include "fsl/learners/maml.h"

namespace fsl {
namespace {

class MetaSgd : public Maml {
 public:
  using Maml::Maml;

 private:
  void Declare(Initializer& head) const override {
    Maml::Declare(head);
    for (const auto& [name, weight] : Adapting())
      head.Constant("rates." + name, weight.sizes().slice(1), loop().rate());
  }

  InnerUpdate Update(const Model& head) const override {
    return [head](const InnerStep& step) {
      Weights next = step.weights;
      for (auto& [name, weight] : next)
        weight = weight - Lookup(head.weights, "head.rates." + name) *
                              step.gradients.at(name);
      return next;
    };
  }
};

const RegisteredLearner kMetaSgd({
    .kind = "META_SGD",
    .about = "MAML with a learned rate for every weight (Li et al., 2017)",
    .make = Make<MetaSgd>,
    .has_temperature = true,
    .has_inner_loop = true,
    .tied_to_ways = true,
});

}  // namespace
}  // namespace fsl
