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
  // For the backbone, in Encode.
  const BlockHook* hook = nullptr;

  template <typename Label>
  Context Fork(const Label& label) const {
    return {training, key.Fork(label), step, progress, hook};
  }
  // Batch statistics and dropout in training, neither otherwise.
  Pass OrdinaryPass() const {
    return {.batch_statistics = training,
            .dropout = training,
            .key = key,
            .calls = step,
            .hook = hook};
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
  // In training, [T or 1, N]: which of the training classes each one is.
  at::Tensor classes;
};

struct Prediction {
  at::Tensor logits;    // [T, Q, N]
  at::Tensor scores;    // the same before any temperature
  at::Tensor features;  // [T or 1, Q, d]
  Weights statistics;   // [T or 1, C]: those that fitting and scoring changed
  // If the backbone adapts: the maps [T, B, C, s, s] that the features pool,
  // the queries' last among the B.
  at::Tensor maps;
  Weights kept;  // whatever else the loss needs
};

inline Prediction Scored(const at::Tensor& scores, const at::Tensor& features,
                         double temperature = 1) {
  return {temperature == 1 ? scores : scores / temperature, scores, features};
}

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

  // The backbone's weights, and the learner's own under "head.". Those
  // that only its loss uses go under "aux.".
  Model Init(RandomKey key) const {
    Initializer head(key, "head.");
    Declare(head);
    Initializer aux(key, "aux.");
    DeclareAuxiliary(aux);
    return Merge(Merge(backbone_->Init(key), head.model()), aux.model());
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
  const std::shared_ptr<const Backbone>& backbone() const { return backbone_; }

 private:
  virtual void Declare(Initializer& /*head*/) const {}
  virtual void DeclareAuxiliary(Initializer& /*aux*/) const {}

  std::shared_ptr<const Backbone> backbone_;
};

// One that encodes an image as tokens [1 + P, C]; see Backbone::Tokens.
class TokenLearner : public Learner {
 public:
  using Learner::Learner;

  int64_t features() const override { return backbone()->channels(); }

  Encoded Encode(const Model& model, const at::Tensor& images,
                 const Context& context) const override {
    const Embedding e =
        backbone()->Tokens(model, images, context.OrdinaryPass());
    return {e.features, e.statistics};
  }
};

// Of tokens [..., 1 + P, C].
inline at::Tensor FirstToken(const at::Tensor& tokens) {
  return tokens.select(-2, 0);
}
inline at::Tensor PatchTokens(const at::Tensor& tokens) {
  return tokens.slice(-2, 1);
}

// The statistic [1, classes, d] that an entry's `base_classes` asks for. Random
// rows stand in until training starts.
inline constexpr char kBaseClasses[] = "head.base_classes";
inline void DeclareBaseClasses(Initializer& head, int64_t d) {
  head.Uniform("base_classes", {12, d}, 0.1);
  head.AsStatistic("base_classes");
}
inline const at::Tensor& BaseClasses(const Model& model) {
  return Lookup(model.statistics, kBaseClasses);
}

}  // namespace fsl

#endif  // FSL_LEARNERS_LEARNER_H_
