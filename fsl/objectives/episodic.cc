// Plain episodic training: the learner's own loss on independent episodes.

#include "fsl/objectives/objective.h"
#include "fsl/objectives/objectives.h"
#include "fsl/proto/objectives.pb.h"

namespace fsl {
namespace {

StepDemand EpisodicDemand(const ObjectiveConfig& all,
                          const EpisodeConfig& shape) {
  const EpisodicConfig& config = all.GetExtension(EpisodicConfig::episodic);
  if (!config.mlmt_sized()) return {shape, config.tasks()};
  return {MlmtSized(shape), config.tasks(), kMlmtStep};
}

class Episodic : public Objective {
 public:
  explicit Episodic(const ObjectiveSpec& spec)
      : config_(spec.config.GetExtension(EpisodicConfig::episodic)),
        learner_(spec.learner),
        shape_(EpisodicDemand(spec.config, spec.shape).episode) {}

  Model Init(RandomKey key) const override { return learner_->Init(key); }

  Batch Sample(const Loader& loader, RandomKey key,
               int64_t step) const override {
    key = key.Fork(step);
    std::vector<Draw> draws(config_.tasks());
    for (size_t task = 0; task < draws.size(); ++task) {
      draws[task] = DrawEpisode(loader.classes(), shape_, key.Fork(task));
    }
    return {loader.Tasks(draws, config_.augment(), key.Fork("views"))};
  }

  Loss Compute(const Model& model, const Batch& batch,
               const Context& context) const override {
    Loss loss;
    const Episode e = EncodeTogether(*learner_, model, batch, context, loss)[0];
    const Classifier classifier = learner_->Fit(model, SupportOf(e), context);
    const Prediction prediction = classifier.predict(e.query);
    loss.Observe(prediction.statistics);
    loss.terms = {{"cls", classifier.loss(prediction, e.query_labels)}};
    return loss;
  }

 private:
  EpisodicConfig config_;
  std::shared_ptr<const Learner> learner_;
  EpisodeConfig shape_;
};

const RegisteredObjective kEpisodic({
    .kind = "EPISODIC",
    .about = "The learner's own loss on independent episodes",
    .make = Make<Episodic>,
    .demand = EpisodicDemand,
});

}  // namespace
}  // namespace fsl
