// The learners that adapt the backbone and a linear head to the supports. They
// differ in where the head starts, in what adapts, and in the update.

#ifndef FSL_LEARNERS_MAML_H_
#define FSL_LEARNERS_MAML_H_

#include <memory>
#include <string>

#include "fsl/learners/learner.h"
#include "fsl/learners/learners.h"
#include "fsl/nn/inner_loop.h"

namespace fsl {

class Maml : public Learner {
 public:
  explicit Maml(const LearnerSpec& spec)
      : Learner(spec.backbone), config_(spec.config), ways_(spec.ways) {}

  bool adapts_backbone() const override { return true; }
  Encoded Encode(const Model& /*model*/, const at::Tensor& images,
                 const Context& /*context*/) const override {
    return {images};
  }
  Classifier Fit(const Model& model, const Support& support,
                 const Context& context) const override;

 protected:
  void Declare(Initializer& head) const override;
  const InnerLoopConfig& loop() const { return config_.inner_loop(); }
  // The tensors that adapt, for their names and shapes.
  Weights Adapting() const;

 private:
  // Whether a tensor stays as it is in the inner loop.
  virtual bool Holds(const std::string& /*name*/) const { return false; }
  // A fresh update, from the weights under "head.". By default, plain descent.
  virtual InnerUpdate Update(const Model& /*head*/) const { return nullptr; }

  // Moves the tensors that stay out of `model`.
  Weights TakeHeld(Model& model) const;
  Weights StartingHead(const Model& model, const Support& support,
                       Pass pass) const;
  // One model for each task.
  Model Adapt(const Model& model, const Support& support, const Pass& pass,
              const Descent& descent) const;
  std::function<Prediction(const at::Tensor&)> Predictor(
      const Model& model, const at::Tensor& supports,
      const Pass& scoring) const;

  LearnerConfig config_;
  int64_t ways_;
  std::shared_ptr<Replayer> replayer_ = std::make_shared<Replayer>();
};

// For learned updates. The mean [T] of each of L tensors [T, ...], as [T, 1,
// L].
at::Tensor TensorMeans(const Weights& tensors);
// Column `i` of `values` [T or 1, 1, L], in a shape that multiplies `tensor`.
at::Tensor ForTensor(const at::Tensor& values, int64_t i,
                     const at::Tensor& tensor);
// Of learned constants [1, steps, L], those for a step: [1, 1, L]. Further
// steps at test take the last.
at::Tensor ForStep(const at::Tensor& constants, int step);

}  // namespace fsl

#endif  // FSL_LEARNERS_MAML_H_
