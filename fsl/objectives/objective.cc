#include "fsl/objectives/objective.h"

#include <ATen/ops/cat.h>

namespace fsl {

using at::Tensor;

Tensor Loss::Total() const {
  Tensor total;
  for (const Term& term : terms) {
    const Tensor weighted = term.value * term.weight;
    total = total.defined() ? total + weighted : weighted;
  }
  return total;
}

void Loss::Observe(const Weights& changed) {
  for (const auto& [name, values] : changed) {
    statistics[name] = values.mean(0, /*keepdim=*/true);
  }
}

Batch EncodeTogether(const Learner& learner, const Model& model, Batch batch,
                     const Context& context, Loss& loss) {
  if (learner.adapts_backbone()) return batch;
  std::vector<Tensor*> sets;
  std::vector<Tensor> images;
  for (Episode& episode : batch) {
    for (Tensor* set : {&episode.support, &episode.query}) {
      sets.push_back(set);
      images.push_back(set->flatten(0, 1));
    }
  }
  const Encoded all = learner.Encode(model, at::cat(images).unsqueeze(0),
                                     context.Fork("encode"));
  loss.Observe(all.statistics);
  int64_t first = 0;
  for (Tensor* set : sets) {
    const int64_t tasks = set->size(0), each = set->size(1);
    *set = all.values[0]
               .narrow(0, first, tasks * each)
               .unflatten(0, {tasks, each});
    first += tasks * each;
  }
  return batch;
}

}  // namespace fsl
