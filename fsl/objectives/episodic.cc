#include "fsl/objectives/episodic.h"

namespace fsl {
namespace {

const RegisteredObjective kEpisodic({
    .kind = "EPISODIC",
    .about = "The learner's own loss on independent episodes",
    .make = Make<Episodic>,
    .demand = EpisodicDemand,
});

}  // namespace

StepDemand EpisodicDemand(const ObjectiveConfig& all,
                          const EpisodeConfig& shape) {
  const EpisodicConfig& config = all.GetExtension(EpisodicConfig::episodic);
  if (!config.mlmt_sized()) return {shape, config.tasks()};
  return {MlmtSized(shape), config.tasks(), kMlmtStep};
}

Batch Episodic::Sample(const Loader& loader, RandomKey key,
                       int64_t step) const {
  key = key.Fork(step);
  std::vector<Draw> draws(config_.tasks());
  for (size_t task = 0; task < draws.size(); ++task) {
    draws[task] = DrawEpisode(loader.classes(), shape_, key.Fork(task));
  }
  return {loader.Tasks(draws, config_.augment(), key.Fork("views"))};
}

at::Tensor Episodic::Solve(const Model& model, const Episode& episode,
                           const Context& context, const std::string& term,
                           Loss& loss) const {
  const Episode e =
      EncodeTogether(*learner_, model, {episode}, context, loss)[0];
  const Classifier classifier = learner_->Fit(model, SupportOf(e), context);
  const Prediction prediction = classifier.predict(e.query);
  loss.Observe(prediction.statistics);
  loss.terms.push_back({term, classifier.loss(prediction, e.query_labels)});
  return prediction.logits;
}

Loss Episodic::Compute(const Model& model, const Batch& batch,
                       const Context& context) const {
  Loss loss;
  Solve(model, batch[0], context, "cls", loss);
  return loss;
}

}  // namespace fsl
