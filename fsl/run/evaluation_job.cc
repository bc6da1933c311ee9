#include "fsl/base/status.h"
#include "fsl/config/meaning.h"
#include "fsl/eval/evaluate.h"
#include "fsl/eval/visualizations.h"
#include "fsl/plan/checks.h"
#include "fsl/run/frozen.h"
#include "fsl/run/jobs.h"
#include "fsl/train/timing.h"

namespace fsl {
namespace {

absl::Status CheckFits(const Learner& learner, const Model& model) {
  const Model pattern = learner.Init(RandomKey());
  for (const auto& [name, tensor] : pattern.weights) {
    const auto found = model.weights.find(name);
    if (found == model.weights.end() ||
        found->second.sizes() != tensor.sizes()) {
      return InputError(
          "the trained model has no ", name, " of shape ",
          c10::str(tensor.sizes().slice(1)),
          ". Keep the backbone and the learner, and the ways and shots "
          "that it was trained with.");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<RunOutcome> Time(const Job& job, const Model& model,
                                Observer& observer) {
  FSL_RETURN_IF_ERROR(observer.Begin(0));
  const RunConfig& config = job.config;
  FSL_ASSIGN_OR_RETURN(
      const Loader loader,
      FrozenLoader(job, model, job.pack.Classes(Split::kTrain),
                   [&](double done) { return observer.Advance(done); }));
  const auto objective = ObjectiveOf(config, loader.classes().size());
  FSL_ASSIGN_OR_RETURN(
      const EpisodeMetric times,
      TimeSteps({*objective, loader, config.train().optimizer(),
                 RandomKey(config.eval().seed()).Fork("timing"),
                 config.eval().episodes()},
                model, observer));
  return RunOutcome{.episodes = {times}};
}

absl::StatusOr<RunOutcome> Test(const Job& job, const Learner& learner,
                                const Checkpoint& trained, Observer& observer) {
  const EvalConfig& config = job.config.eval();
  const Evaluation evaluation{job.config.episode(),
                              config.episodes(),
                              TestKey(job.config.eval().seed()),
                              config.views(),
                              config.augment(),
                              trained.step,
                              !config.allow_collapse(),
                              IsTransductive(job.config.learner())};
  const std::filesystem::path file = job.store.Unfinished(job.id);
  Checkpoint state;
  if (std::filesystem::exists(file)) {
    FSL_ASSIGN_OR_RETURN(state, LoadCheckpoint(file, at::kCPU));
  }
  FSL_RETURN_IF_ERROR(observer.Begin(std::ssize(state.scores["accuracy"])));
  auto saved = std::chrono::steady_clock::now();
  const auto tick = [&](double done) -> absl::Status {
    absl::Status status = observer.Advance(done);
    const auto now = std::chrono::steady_clock::now();
    if (status.ok() && now - saved < job.save_interval) return status;
    saved = now;
    // Not once another process has taken the run over.
    FSL_RETURN_IF_ERROR(observer.Flush());
    FSL_RETURN_IF_ERROR(SaveCheckpoint(state, file));
    return status;
  };
  FSL_ASSIGN_OR_RETURN(
      const Loader loader,
      FrozenLoader(job, trained.model, EvalClasses(config, job.pack), tick));
  RunOutcome outcome{
      .may_have_seen_test_classes = MayHaveSeenTestClasses(
          job.config, job.pack, trained.classes, trained.unknown_classes)};
  FSL_ASSIGN_OR_RETURN(outcome.episodes,
                       Evaluate(learner, trained.model, loader, evaluation,
                                tick, &state.scores));
  const TestEpisodes episodes(learner, trained.model, loader, evaluation);
  outcome.arrays = GradCamArrays(episodes, loader, config.grad_cam_episodes());
  outcome.arrays.merge(TsneArrays(episodes, loader, config.tsne_episodes()));
  return outcome;
}

}  // namespace

absl::StatusOr<RunOutcome> RunEvaluation(const Job& job, Observer& observer) {
  const auto learner = LearnerOf(job.config);
  FSL_ASSIGN_OR_RETURN(
      const Checkpoint trained,
      LoadCheckpoint(job.parent_checkpoint, at::Device(job.device)));
  FSL_RETURN_IF_ERROR(CheckFits(*learner, trained.model));
  FSL_RETURN_IF_ERROR(CheckUnseen(job.config, job.pack, trained.classes));
  return IsTiming(job.config) ? Time(job, trained.model, observer)
                              : Test(job, *learner, trained, observer);
}

}  // namespace fsl
