// The objectives. Each registers an entry in the file of its name.

#ifndef FSL_OBJECTIVES_OBJECTIVES_H_
#define FSL_OBJECTIVES_OBJECTIVES_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "fsl/learners/learners.h"
#include "fsl/proto/data_config.pb.h"

namespace fsl {

class Objective;

struct ObjectiveSpec {
  ObjectiveConfig config;
  std::shared_ptr<const Learner> learner;
  EpisodeConfig shape;  // N, K and Q in training
};

// What one training step samples.
struct StepDemand {
  EpisodeConfig episode;          // the classes, and the images of each
  int models = 1;                 // tasks or views, each of that size
  std::string name = "training";  // for messages
  double passes = 1;              // of each image, forward and back
  int crop_size = 0;  // if the backbone also meets images of another side
};

// All that other code knows of an objective.
struct ObjectiveEntry {
  std::string kind;   // in configs, such as "LLC"
  std::string about;  // a line, with its paper
  std::shared_ptr<const Objective> (*make)(const ObjectiveSpec&) = nullptr;

  StepDemand (*demand)(const ObjectiveConfig&, const EpisodeConfig& shape) =
      [](const ObjectiveConfig&, const EpisodeConfig& shape) {
        return StepDemand{shape};
      };
  // Refuses a learner that it cannot train with these settings.
  absl::Status (*check)(const ObjectiveConfig&, const LearnerConfig&) = nullptr;
  // Writes out the defaults that depend on other settings.
  void (*resolve)(ObjectiveConfig&) = nullptr;

  // It works on pixels or maps, which a frozen backbone would ignore.
  bool needs_backbone = false;
  // It uses a BlockHook.
  bool hooks_blocks = false;
  // It trains the backbone without the learner, which is only tested.
  bool ignores_learner = false;
};
using RegisteredObjective = Registered<ObjectiveEntry>;

// Both throw if the kind is unknown, which CheckConfig refuses.
inline const ObjectiveEntry& EntryOf(const ObjectiveConfig& config) {
  return RegisteredObjective::All().at(config.kind());
}
inline std::shared_ptr<const Objective> MakeObjective(
    const ObjectiveSpec& spec) {
  return EntryOf(spec.config).make(spec);
}

struct PretrainingSpec {
  std::shared_ptr<const Backbone> backbone;
  int64_t classes = 0;  // all training classes
  int batch_size = 0;
  AugmentConfig augment;
};

// An objective for pre-training.
struct PretrainingEntry {
  std::string kind;  // for pretrain.objective
  std::string about;
  std::shared_ptr<const Objective> (*make)(const PretrainingSpec&) = nullptr;
  double passes = 1;  // of each image
  bool hooks_blocks = false;
};
using RegisteredPretraining = Registered<PretrainingEntry>;

// Where a cosine classifier keeps its class weights, [1, classes, d].
inline constexpr char kCosineWeights[] = "aux.cosine.weight";

inline std::shared_ptr<const Objective> MakePretraining(
    const std::string& kind, const PretrainingSpec& spec) {
  return RegisteredPretraining::All().at(kind).make(spec);
}

}  // namespace fsl

#endif  // FSL_OBJECTIVES_OBJECTIVES_H_
