// The two kinds of work behind Execute. Both may throw.

#ifndef FSL_RUN_JOBS_H_
#define FSL_RUN_JOBS_H_

#include <memory>

#include "fsl/backbones/backbones.h"
#include "fsl/learners/learners.h"
#include "fsl/objectives/objectives.h"
#include "fsl/plan/stages.h"
#include "fsl/run/execute.h"

namespace fsl {

// Pre-training or training.
absl::StatusOr<RunOutcome> RunTraining(const Job& job, Observer& observer);
absl::StatusOr<RunOutcome> RunEvaluation(const Job& job, Observer& observer);

inline std::shared_ptr<const Backbone> BackboneOf(const RunConfig& config) {
  return MakeBackbone(config.backbone(), config.input().size());
}

// Pre-training's config has the default learner, the nearest prototype.
inline std::shared_ptr<const Learner> LearnerOf(const RunConfig& config,
                                                int training_classes = 0) {
  return MakeLearner({config.learner(), BackboneOf(config),
                      config.episode().ways(), config.episode().shots(),
                      training_classes});
}

inline std::shared_ptr<const Objective> ObjectiveOf(const RunConfig& config,
                                                    int training_classes) {
  return MakeObjective({config.objective(), LearnerOf(config, training_classes),
                        TrainingShape(config)});
}

inline std::shared_ptr<const Objective> PretrainingOf(const RunConfig& config,
                                                      int training_classes) {
  const PretrainConfig& own = config.pretrain();
  return MakePretraining(own.objective(), {BackboneOf(config), training_classes,
                                           own.batch_size(), own.augment()});
}

}  // namespace fsl

#endif  // FSL_RUN_JOBS_H_
