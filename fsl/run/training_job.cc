#include <algorithm>

#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/eval/evaluate.h"
#include "fsl/run/frozen.h"
#include "fsl/run/jobs.h"
#include "fsl/tracking/statistics.h"
#include "fsl/train/pair_monitor.h"
#include "fsl/train/trainer.h"
#include "fsl/weights/pretrained.h"

namespace fsl {
namespace {

// A larger frozen backbone is stored once, not with each of its heads.
constexpr uintmax_t kMaxCopiedBytes = 8 << 20;

// What pre-training and training differ in.
struct Setup {
  std::shared_ptr<const Objective> objective;
  OptimizerConfig optimizer;
  RandomKey key;
  int64_t steps = 0;
  ValidationConfig validation;
  EpisodeConfig validation_shape;
};

Setup SetupOf(const Job& job) {
  const RunConfig& config = job.config;
  const int classes = job.pack.Classes(Split::kTrain).size();
  if (job.stage == Stage::kTrain) {
    const TrainConfig& own = config.train();
    return {ObjectiveOf(config, classes),
            own.optimizer(),
            TrainingKey(own.seed()),
            own.steps(),
            own.validation(),
            config.episode()};
  }
  const PretrainConfig& own = config.pretrain();
  return {PretrainingOf(config, classes),
          own.optimizer(),
          RandomKey(own.seed()).Fork("pretrain"),
          PretrainSteps(own, job.pack),
          own.validation(),
          PretrainValidationShape(own, job.pack)};
}

Loader MakeLoader(const Job& job, Split split) {
  return {job.pack, split, job.config.input(), at::Device(job.device)};
}

absl::StatusOr<Checkpoint> Start(const Job& job, const Setup& setup,
                                 const Checkpoint& parent) {
  const at::Device device(job.device);
  const std::filesystem::path saved = job.store.Unfinished(job.id);
  if (job.logged_steps > 0 && std::filesystem::exists(saved)) {
    FSL_ASSIGN_OR_RETURN(Checkpoint state, LoadCheckpoint(saved, device));
    if (state.step <= job.logged_steps) return state;
  }
  const Model model =
      Map(setup.objective->Init(setup.key.Fork("init")),
          [&](const at::Tensor& tensor) { return tensor.to(device); });
  return Checkpoint{Merge(model, WithPrefix(parent.model, "encoder."))};
}

// The loader of the training classes. Gives `start` their statistic, if the
// learner needs one.
absl::StatusOr<Loader> PrepareTraining(const Job& job, const Checkpoint& parent,
                                       Checkpoint& start, const Tick& tick) {
  const LearnerEntry::Base base = EntryOf(job.config.learner()).base_classes;
  if (!UsesTrainingClasses(job.config)) return MakeLoader(job, Split::kTrain);
  FSL_ASSIGN_OR_RETURN(
      Loader loader,
      FrozenLoader(job, start.model, job.pack.Classes(Split::kTrain), tick));
  if (base == LearnerEntry::kWeights &&
      parent.model.weights.contains(kCosineWeights)) {
    start.model.statistics[kBaseClasses] =
        parent.model.weights.at(kCosineWeights);
  } else if (base != LearnerEntry::kNothing) {
    FSL_ASSIGN_OR_RETURN(
        start.model.statistics[kBaseClasses],
        MeanFeatures(*BackboneOf(job.config), start.model, loader, tick));
  }
  return loader;
}

absl::StatusOr<RunOutcome> Finish(const Job& job, Checkpoint chosen) {
  RunOutcome outcome{.weights_hash = WeightsHash(chosen.model),
                     .selected_step = chosen.step};
  chosen.config = ToText(job.config);
  FSL_RETURN_IF_ERROR(
      SaveCheckpoint(chosen, job.store.Finished(job.id, outcome.weights_hash)));
  return outcome;
}

// With the backbone's tensors alone.
absl::StatusOr<Pretrained> PretrainedBackbone(const RunConfig& config) {
  const PretrainConfig& own = config.pretrain();
  FSL_ASSIGN_OR_RETURN(Pretrained given, ReadPretrained(own.weights()));
  if (!own.weights_digest().empty() && own.weights_digest() != given.digest) {
    return InputError(
        own.weights(),
        " is not the file of pretrain.weights_digest. Restore it, "
        "or remove that field.");
  }
  const absl::StatusOr<Model> backbone =
      FitWeights(WithPrefix(given.checkpoint.model, "encoder.").weights,
                 BackboneOf(config)->Init(RandomKey()));
  FSL_RETURN_IF_ERROR(Within(own.weights(), backbone.status()));
  given.checkpoint.model = *backbone;
  return given;
}

// Logs "pairs/SPLIT/METRIC", and its interval under ".../ci95".
absl::Status Monitor(const Job& job, const Model& model, int64_t step,
                     const Tick& tick, Observer& observer) {
  const RunConfig& config = job.config;
  const PairMonitor monitor{config.episode(), config.train().monitor().pairs(),
                            config.objective()};
  for (const Split split : {Split::kVal, Split::kTest}) {
    FSL_ASSIGN_OR_RETURN(const auto metrics,
                         MeasurePairs(monitor, *LearnerOf(config), model,
                                      MakeLoader(job, split), step, tick));
    for (const EpisodeMetric& metric : metrics) {
      const std::string name =
          absl::StrCat("pairs/", SplitName(split), "/", metric.name);
      const Estimate estimate = MeanWithInterval(metric.values);
      observer.Log({step, name, estimate.mean});
      observer.Log({step, name + "/ci95", estimate.ci95});
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckWeightsFit(const RunConfig& config) {
  return PretrainedBackbone(config).status();
}

absl::StatusOr<PretrainedFacts> ExamineWeightsFile(const std::string& weights) {
  FSL_ASSIGN_OR_RETURN(const Pretrained given, ReadPretrained(weights));
  PretrainedFacts facts{given.digest,
                        given.checkpoint.classes,
                        given.checkpoint.unknown_classes,
                        {},
                        given.stated,
                        given.notes};
  FSL_RETURN_IF_ERROR(
      ParseText(given.checkpoint.config, weights, facts.config));
  return facts;
}

absl::StatusOr<RunOutcome> RunTraining(const Job& job, Observer& observer) {
  if (HasWeightsFile(job.config)) {
    FSL_ASSIGN_OR_RETURN(const Pretrained given,
                         PretrainedBackbone(job.config));
    FSL_RETURN_IF_ERROR(observer.Begin(0));
    return Finish(job, {.model = given.checkpoint.model,
                        .classes = given.checkpoint.classes,
                        .unknown_classes = given.checkpoint.unknown_classes});
  }
  const Setup setup = SetupOf(job);
  Checkpoint parent;
  if (!job.parent_checkpoint.empty()) {
    FSL_ASSIGN_OR_RETURN(
        parent, LoadCheckpoint(job.parent_checkpoint, at::Device(job.device)));
  }
  FSL_ASSIGN_OR_RETURN(Checkpoint start, Start(job, setup, parent));
  if (job.config.backbone().frozen() && !job.parent_checkpoint.empty() &&
      std::filesystem::file_size(job.parent_checkpoint) > kMaxCopiedBytes)
    start.backbone_file = job.parent_checkpoint.filename();
  // A store that cannot be written shows now, not after the work.
  FSL_RETURN_IF_ERROR(SaveCheckpoint(start, job.store.Unfinished(job.id)));
  FSL_RETURN_IF_ERROR(observer.Begin(start.step));

  const auto waiting_at = [&](int64_t step) -> Tick {
    return [&, step](double) {
      return observer.Advance(static_cast<double>(step) /
                              std::max<int64_t>(setup.steps, 1));
    };
  };
  const auto validate = [&](const Model& model,
                            int64_t step) -> absl::StatusOr<double> {
    const Evaluation evaluation{.shape = setup.validation_shape,
                                .episodes = setup.validation.episodes(),
                                .key = ValidationKey(),
                                .step = step,
                                .refuse_collapse = false};
    FSL_ASSIGN_OR_RETURN(const Loader loader,
                         FrozenLoader(job, model, job.pack.Classes(Split::kVal),
                                      waiting_at(step)));
    FSL_ASSIGN_OR_RETURN(const auto metrics,
                         Evaluate(*LearnerOf(job.config), model, loader,
                                  evaluation, waiting_at(step)));
    return MeanWithInterval(metrics[0].values).mean;
  };
  const auto monitor = [&](const Model& model, int64_t step) {
    return Monitor(job, model, step, waiting_at(step), observer);
  };
  FSL_ASSIGN_OR_RETURN(
      const Loader train,
      PrepareTraining(job, parent, start, waiting_at(start.step)));
  const Training training{.objective = *setup.objective,
                          .loader = train,
                          .optimizer = setup.optimizer,
                          .key = setup.key,
                          .steps = setup.steps,
                          .validations = setup.validation.times(),
                          .validate = validate,
                          .resume_file = job.store.Unfinished(job.id),
                          .monitors = job.config.train().monitor().times(),
                          .monitor = monitor,
                          .save_interval = job.save_interval,
                          .validates_start = setup.validation.at_start()};
  FSL_ASSIGN_OR_RETURN(Checkpoint chosen, Train(training, start, observer));
  chosen.classes = parent.classes;
  chosen.unknown_classes = parent.unknown_classes;
  chosen.backbone_file = start.backbone_file;
  if (job.stage == Stage::kPretrain || UsesTrainingClasses(job.config)) {
    for (const PackClass& c : train.classes()) chosen.classes.insert(c.name);
  }
  return Finish(job, chosen);
}

}  // namespace fsl
