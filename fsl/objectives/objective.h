// What the trainer minimises: how to sample a step, and a loss on the sample.

#ifndef FSL_OBJECTIVES_OBJECTIVE_H_
#define FSL_OBJECTIVES_OBJECTIVE_H_

#include <string>
#include <vector>

#include "fsl/data/loader.h"
#include "fsl/learners/learner.h"

namespace fsl {

using Batch = std::vector<Episode>;

struct Loss {
  struct Term {
    std::string name;
    at::Tensor value;
    double weight = 1;
  };

  // The weighted sum of the terms.
  at::Tensor Total() const;
  // Notes new running statistics [G, C], as their mean over the G models. Of
  // two passes through one layer, the later counts.
  void Observe(const Weights& changed);

  std::vector<Term> terms;
  Weights statistics;  // [1, C]
};

// Stateless, like a learner.
class Objective {
 public:
  virtual ~Objective() = default;

  // All that it trains: the learner's weights, and its own under "aux.".
  virtual Model Init(RandomKey key) const = 0;
  // The batch of step 0, 1, ... of the run that `key` names.
  virtual Batch Sample(const Loader& loader, RandomKey key,
                       int64_t step) const = 0;
  virtual Loss Compute(const Model& model, const Batch& batch,
                       const Context& context) const = 0;
};

// `batch` with its images encoded, all as one batch for batch norm.
Batch EncodeTogether(const Learner& learner, const Model& model, Batch batch,
                     const Context& context, Loss& loss);

inline Support SupportOf(const Episode& encoded) {
  return {encoded.support, encoded.support_labels, encoded.ways,
          encoded.classes};
}

}  // namespace fsl

#endif  // FSL_OBJECTIVES_OBJECTIVE_H_
