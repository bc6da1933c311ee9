#include "fsl/runner/execute.h"

#include <new>

#include "absl/strings/match.h"
#include "fsl/backbones/backbones.h"
#include "fsl/base/status.h"
#include "fsl/eval/evaluate.h"
#include "fsl/learners/learners.h"
#include "fsl/objectives/objectives.h"
#include "fsl/runner/stages.h"
#include "fsl/tracking/statistics.h"
#include "fsl/train/trainer.h"

namespace fsl {
namespace {

Loader MakeLoader(const Job& job, Split split) {
  return {job.pack, split, job.config.input(), at::Device(job.device)};
}

absl::StatusOr<Checkpoint> Start(const Job& job, const Objective& objective,
                                 RandomKey key) {
  const at::Device device(job.device);
  if (job.resume) return LoadCheckpoint(job.store.Unfinished(job.id), device);
  Model model =
      Map(objective.Init(key.Fork("init")),
          [&](const at::Tensor& tensor) { return tensor.to(device); });
  if (!job.parent_checkpoint.empty()) {
    FSL_ASSIGN_OR_RETURN(const Checkpoint parent,
                         LoadCheckpoint(job.parent_checkpoint, device));
    model = Merge(model, WithPrefix(parent.model, "encoder."));
  }
  return Checkpoint{model};
}

// What pre-training and training differ in.
struct Recipe {
  std::shared_ptr<const Objective> objective;
  OptimizerConfig optimizer;
  RandomKey key;
  int64_t steps = 0;
  ValidationConfig validation;
  EpisodeConfig validation_shape;
};

absl::StatusOr<RunOutcome> RunTraining(const Job& job, const Recipe& recipe,
                                       const Learner& learner,
                                       Observer& observer) {
  FSL_ASSIGN_OR_RETURN(const Checkpoint start,
                       Start(job, *recipe.objective, recipe.key));
  // A store that cannot be written shows now, not after the work.
  FSL_RETURN_IF_ERROR(SaveCheckpoint(start, job.store.Unfinished(job.id)));
  FSL_RETURN_IF_ERROR(observer.Begin(start.step));
  const Loader train = MakeLoader(job, Split::kTrain);
  const Loader val = MakeLoader(job, Split::kVal);
  const auto validate = [&](const Model& model,
                            int64_t step) -> absl::StatusOr<double> {
    // Every run of a data set meets the same validation episodes.
    const Evaluation evaluation{.shape = recipe.validation_shape,
                                .episodes = recipe.validation.episodes(),
                                .key = RandomKey().Fork("validation"),
                                .step = step,
                                .refuse_collapse = false};
    const Tick tick = [&](double) {
      return observer.Advance(static_cast<double>(step) / recipe.steps);
    };
    FSL_ASSIGN_OR_RETURN(const auto metrics,
                         Evaluate(learner, model, val, evaluation, tick));
    return MeanWithInterval(metrics[0].values).mean;
  };
  FSL_ASSIGN_OR_RETURN(
      Checkpoint chosen,
      Train(
          {*recipe.objective, train, recipe.optimizer, recipe.key, recipe.steps,
           recipe.validation.times(), validate, job.store.Unfinished(job.id)},
          start, observer));
  for (const PackClass& c : train.classes()) chosen.classes.insert(c.name);
  RunOutcome outcome{.weights_hash = WeightsHash(chosen.model),
                     .selected_step = chosen.step};
  FSL_RETURN_IF_ERROR(
      SaveCheckpoint(chosen, job.store.Finished(job.id, outcome.weights_hash)));
  return outcome;
}

absl::Status CheckFits(const Learner& learner, const Model& model) {
  for (const auto& [name, tensor] : learner.Init(RandomKey()).weights) {
    const auto found = model.weights.find(name);
    if (found == model.weights.end() ||
        found->second.sizes() != tensor.sizes()) {
      return InputError(
          "the trained model has no ", name, " of shape ",
          c10::str(tensor.sizes().slice(1)),
          ". Keep the backbone and the learner, and for MAML the ways, "
          "that it was trained with.");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckUnseen(const Job& job, const Checkpoint& trained) {
  if (job.config.eval().allow_training_classes()) return absl::OkStatus();
  for (const PackClass& c : job.pack.Classes(EvalSplit(job.config.eval()))) {
    if (!trained.classes.contains(c.name)) continue;
    return InputError(
        "the model was trained on class \"", c.name, "\", which data set \"",
        job.config.dataset(),
        "\" would test. Use other data or, if only the names are the same, "
        "set eval { allow_training_classes: true }.");
  }
  return absl::OkStatus();
}

absl::StatusOr<RunOutcome> RunEvaluation(const Job& job, const Learner& learner,
                                         Observer& observer) {
  FSL_ASSIGN_OR_RETURN(
      const Checkpoint trained,
      LoadCheckpoint(job.parent_checkpoint, at::Device(job.device)));
  FSL_RETURN_IF_ERROR(CheckFits(learner, trained.model));
  FSL_RETURN_IF_ERROR(CheckUnseen(job, trained));
  FSL_RETURN_IF_ERROR(observer.Begin(0));
  const EvalConfig& config = job.config.eval();
  const Evaluation evaluation{job.config.episode(),
                              config.episodes(),
                              RandomKey(config.seed()).Fork("test"),
                              config.views(),
                              config.augment(),
                              trained.step,
                              !config.allow_collapse()};
  RunOutcome outcome;
  FSL_ASSIGN_OR_RETURN(
      outcome.episodes,
      Evaluate(learner, trained.model, MakeLoader(job, EvalSplit(config)),
               evaluation,
               [&](double done) { return observer.Advance(done); }));
  return outcome;
}

absl::StatusOr<RunOutcome> RunStage(const Job& job, Observer& observer) {
  const RunConfig& config = job.config;
  const auto backbone = MakeBackbone(config.backbone(), config.input().size());
  // Pre-training's config has the default learner, the nearest prototype.
  const auto learner =
      MakeLearner({config.learner(), backbone, config.episode().ways()});
  if (job.stage == Stage::kEval) return RunEvaluation(job, *learner, observer);
  if (job.stage == Stage::kTrain) {
    const TrainConfig& own = config.train();
    return RunTraining(
        job,
        {MakeObjective({config.objective(), learner, TrainingShape(config)}),
         own.optimizer(), RandomKey(own.seed()).Fork("train"), own.steps(),
         own.validation(), config.episode()},
        *learner, observer);
  }
  const PretrainConfig& own = config.pretrain();
  const int64_t classes = std::ssize(job.pack.Classes(Split::kTrain));
  return RunTraining(
      job,
      {MakeSupervised(backbone, classes, own.batch_size(), own.augment()),
       own.optimizer(), RandomKey(own.seed()).Fork("pretrain"),
       PretrainSteps(own, job.pack), own.validation(),
       PretrainValidationShape(job.pack)},
      *learner, observer);
}

absl::Status OutOfMemory() {
  return absl::AbortedError(
      "out of memory. Lower input.size, the queries, the tasks or the views, "
      "or "
      "turn off second_order.");
}

}  // namespace

absl::StatusOr<RunOutcome> Execute(const Job& job, Observer& observer) {
  try {
    return RunStage(job, observer);
  } catch (const c10::Error& error) {
    if (absl::StrContains(error.msg(), "allocate")) return OutOfMemory();
    return absl::AbortedError(error.msg());
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const std::exception& error) {
    return absl::AbortedError(error.what());
  }
}

}  // namespace fsl
