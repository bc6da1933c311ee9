// The interface of a few-shot method. T counts tasks, S supports, Q queries and
// N classes.

#ifndef FSL_LEARNERS_LEARNER_H_
#define FSL_LEARNERS_LEARNER_H_

#include <cstdint>
#include <functional>
#include <memory>

#include "fsl/base/random.h"
#include "fsl/nn/backbone.h"
#include "fsl/nn/functions.h"
#include "fsl/nn/model.h"

namespace fsl {

// Where in a run a computation stands.
struct Context {
  bool training = false;
  RandomKey key;
  // Training steps that the weights have had, and their share of the run.
  int64_t step = 0;
  double progress = 0;

  template <typename Label>
  Context Fork(const Label& label) const {
    return {training, key.Fork(label), step, progress};
  }
  // Batch statistics and dropout in training, neither otherwise.
  Pass OrdinaryPass() const {
    return {.batch_statistics = training,
            .dropout = training,
            .key = key,
            .calls = step};
  }
};

struct Encoded {
  at::Tensor values;   // [G, B, ...]
  Weights statistics;  // [G, C]: those that the pass changed
};

struct Support {
  at::Tensor encoded;  // [T, S, ...]
  at::Tensor labels;   // [S], the same in every task, with every class present
  int64_t ways = 0;
};

struct Prediction {
  at::Tensor logits;    // [T, Q, N]
  at::Tensor scores;    // the same before any temperature
  at::Tensor features;  // [T or 1, Q, d]
  Weights statistics;   // [T or 1, C]: those that fitting and scoring changed
  // If the backbone adapts: the maps [T, B, C, s, s] that the features pool,
  // the queries' last among the B.
  at::Tensor maps;
};

// What a learner makes of a support set. It owns all that it needs.
struct Classifier {
  // Scores encoded queries [T or 1, Q, ...], from any episode.
  std::function<Prediction(const at::Tensor& queries)> predict;
  // The training loss for labels [Q], as a mean over tasks.
  std::function<at::Tensor(const Prediction&, const at::Tensor& labels)> loss =
      [](const Prediction& prediction, const at::Tensor& labels) {
        return CrossEntropy(prediction.logits, labels);
      };
  // If there is an inner loop: `predict` as it was before the first step.
  std::function<Prediction(const at::Tensor& queries)> predict_unadapted;
};

// Stateless: every method takes one model (leading axis 1) and changes nothing.
class Learner {
 public:
  explicit Learner(std::shared_ptr<const Backbone> backbone)
      : backbone_(std::move(backbone)) {}
  virtual ~Learner() = default;

  // The backbone's weights, and the learner's own under "head.".
  Model Init(RandomKey key) const {
    Initializer head(key, "head.");
    Declare(head);
    return Merge(backbone_->Init(key), head.model());
  }

  // The work that no support set affects, on images [G, B, H, W, 3]. Each of
  // the G groups is a batch of its own for batch norm.
  virtual Encoded Encode(const Model& model, const at::Tensor& images,
                         const Context& context) const {
    const Embedding e =
        backbone_->Forward(model, images, context.OrdinaryPass());
    return {e.features, e.statistics};
  }

  virtual Classifier Fit(const Model& model, const Support& support,
                         const Context& context) const = 0;

  // If so, Encode returns the images, and its results are not worth keeping.
  virtual bool adapts_backbone() const { return false; }
  // d of a prediction's features.
  virtual int64_t features() const { return backbone_->features(); }

 protected:
  const std::shared_ptr<const Backbone>& backbone() const { return backbone_; }

 private:
  virtual void Declare(Initializer& /*head*/) const {}

  std::shared_ptr<const Backbone> backbone_;
};

}  // namespace fsl

#endif  // FSL_LEARNERS_LEARNER_H_
