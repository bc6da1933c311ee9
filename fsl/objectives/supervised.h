// Pre-training: cross-entropy over all training classes, on shuffled epochs.

#ifndef FSL_OBJECTIVES_SUPERVISED_H_
#define FSL_OBJECTIVES_SUPERVISED_H_

#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"

namespace fsl {

// With a linear classifier, unless a subclass has another.
class Supervised : public Objective {
 public:
  explicit Supervised(PretrainingSpec spec) : spec_(std::move(spec)) {}

  Model Init(RandomKey key) const override;
  // One episode that has queries only.
  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override;
  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override;

 protected:
  const Backbone& backbone() const { return *spec_.backbone; }
  int64_t classes() const { return spec_.classes; }

  virtual void Declare(Initializer& aux) const;
  // Features [1, B, d] to logits, by the layers under "aux.".
  virtual at::Tensor Classify(Layers& aux, const at::Tensor& features) const;

 private:
  PretrainingSpec spec_;
};

}  // namespace fsl

#endif  // FSL_OBJECTIVES_SUPERVISED_H_
