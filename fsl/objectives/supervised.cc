#include "fsl/objectives/supervised.h"

#include <algorithm>

namespace fsl {
namespace {

using at::Tensor;

// The head of Bai et al. (2024), which is dropped after pre-training.
class WithProjector : public Supervised {
 public:
  using Supervised::Supervised;

 private:
  void Declare(Initializer& aux) const override {
    const int64_t d = backbone().features();
    aux.Affine("fc1", {d, d});
    aux.BatchNorm("bn", d);
    aux.Affine("fc2", {d, d});
    Supervised::Declare(aux);
  }

  Tensor Classify(Layers& aux, const Tensor& features) const override {
    return Supervised::Classify(
        aux, aux.Linear("fc2", aux.BatchNormVectors(
                                   "bn", aux.Linear("fc1", features), kRelu)));
  }
};

const RegisteredPretraining kLinear({
    .kind = "LINEAR",
    .about = "A linear classifier over the training classes",
    .make = Make<Supervised>,
});

const RegisteredPretraining kProjector({
    .kind = "MLP",
    .about = "The same behind a projector of two layers (Bai et al., 2024)",
    .make = Make<WithProjector>,
});

}  // namespace

Model Supervised::Init(RandomKey key) const {
  Initializer aux(key, "aux.");
  Declare(aux);
  return Merge(backbone().Init(key), aux.model());
}

void Supervised::Declare(Initializer& aux) const {
  aux.Affine("classifier", {classes(), backbone().features()});
}

Tensor Supervised::Classify(Layers& aux, const Tensor& features) const {
  return aux.Linear("classifier", features);
}

Batch Supervised::Sample(const Loader& loader, RandomKey key,
                         int64_t step) const {
  const std::vector<PackClass>& classes = loader.classes();
  std::vector<int64_t> ends;
  ends.reserve(classes.size());
  int64_t total = 0;
  for (const PackClass& c : classes) ends.push_back(total += c.count);

  std::vector<int64_t> images, labels;
  for (int64_t i = step * spec_.batch_size; i < (step + 1) * spec_.batch_size;
       ++i) {
    const int64_t position =
        key.Fork("order").Fork(i / total).Permute(i % total, total);
    const int64_t label =
        std::ranges::upper_bound(ends, position) - ends.begin();
    images.push_back(classes[label].first + ends[label] - 1 - position);
    labels.push_back(label);
  }
  return {
      {.query =
           loader.Images(images, spec_.augment, key.Fork(step)).unsqueeze(0),
       .query_labels = loader.Integers(labels),
       .ways = spec_.classes}};
}

Loss Supervised::Compute(const Model& model, const Batch& batch,
                         const Context& context) const {
  const Embedding e =
      backbone().Forward(model, batch[0].query, context.OrdinaryPass());
  Layers aux(model, "aux.", context.OrdinaryPass());
  const Tensor loss =
      CrossEntropy(Classify(aux, e.features), batch[0].query_labels);
  return {{{"cls", loss}}, Merge(e.statistics, aux.statistics())};
}

}  // namespace fsl
