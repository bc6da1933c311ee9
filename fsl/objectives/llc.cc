// Learn to Learn Consistently, Algorithm 2: one task, learned from each of n
// augmented views of its supports, and judged on the same queries.

#include <numbers>

#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {
namespace {

using at::Tensor;

// F_sim of outputs v [n, Q, N] and their mean m [Q, N], for each view and
// query.
Tensor Similarity(LlcConfig::Similarity kind, const Tensor& v,
                  const Tensor& m) {
  switch (kind) {
    case LlcConfig::COSINE:
      break;
    case LlcConfig::CENTRED_COSINE:
      return Cosine(Centred(v), Centred(m));
    case LlcConfig::KL:
      return -KlDivergence(m.log_softmax(-1), v.log_softmax(-1));
    case LlcConfig::JS: {
      const Tensor p = v.log_softmax(-1), q = m.log_softmax(-1);
      const Tensor between = p.logaddexp(q) - std::numbers::ln2;
      return -(KlDivergence(p, between) + KlDivergence(q, between)) / 2;
    }
    case LlcConfig::NMSE:
      return -(v - m).square().sum(-1) / m.square().sum(-1).clamp_min(1e-16);
  }
  return Cosine(v, m);
}

// L_CK (eq. 6).
Tensor ConsistencyLoss(const LlcConfig& config, const Tensor& outputs) {
  const Tensor mean = outputs.mean(0);
  return -Similarity(config.similarity(), outputs,
                     config.detach_mean() ? mean.detach() : mean)
              .mean();
}

class Llc : public Objective {
 public:
  explicit Llc(const ObjectiveSpec& spec)
      : config_(spec.config.GetExtension(LlcConfig::llc)),
        learner_(spec.learner),
        shape_(spec.shape) {}

  Model Init(RandomKey key) const override { return learner_->Init(key); }

  // One episode, with supports [n, S, ...] and queries [1, Q, ...].
  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override {
    key = key.Fork(step);
    const Draw draw = DrawEpisode(loader.classes(), shape_, key.Fork(0));
    return {{loader.SupportViews(draw, config_.views(), config_.augment(),
                                 key.Fork("views")),
             loader.Labels(draw.ways, std::ssize(draw.support)),
             loader.Images(draw.query).unsqueeze(0),
             loader.Labels(draw.ways, std::ssize(draw.query)), draw.ways,
             loader.Integers(draw.classes).unsqueeze(0)}};
  }

  // L_total = L_cls + gamma L_CK (eq. 7), on logits [n, Q, N].
  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    const Episode& e = batch[0];
    // Each view is a batch of its own, so that none informs another.
    const Encoded views =
        learner_->Encode(model, e.support, context.Fork("views"));
    const Encoded queries =
        learner_->Encode(model, e.query, context.Fork("queries"));
    const Classifier classifier = learner_->Fit(
        model, {views.values, e.support_labels, e.ways, e.classes}, context);
    const Prediction prediction = classifier.predict(queries.values);

    Loss loss;
    loss.Observe(queries.statistics);
    loss.Observe(prediction.statistics);
    loss.terms = {
        {"cls", classifier.loss(prediction, e.query_labels)},
        {"ck",
         ConsistencyLoss(config_, config_.on_latents() ? prediction.features
                                                       : prediction.logits),
         config_.gamma()}};
    return loss;
  }

 private:
  LlcConfig config_;
  std::shared_ptr<const Learner> learner_;
  EpisodeConfig shape_;
};

absl::Status CheckLatents(const ObjectiveConfig& config,
                          const LearnerConfig& chosen) {
  const LearnerEntry& learner = EntryOf(chosen);
  if (learner.has_inner_loop ||
      !config.GetExtension(LlcConfig::llc).on_latents())
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "objective.llc.on_latents needs features that depend on the supports. "
      "Use a learner of the MAML family.");
}

const RegisteredObjective kLlc({
    .kind = "LLC",
    .about = "Learn to Learn Consistently: agreement between augmented views",
    .make = Make<Llc>,
    .demand =
        [](const ObjectiveConfig& config, const EpisodeConfig& shape) {
          return StepDemand{shape, config.GetExtension(LlcConfig::llc).views()};
        },
    .check = CheckLatents,
});

}  // namespace
}  // namespace fsl
