// The objectives, each defined in the file of its name.

#ifndef FSL_OBJECTIVES_OBJECTIVES_H_
#define FSL_OBJECTIVES_OBJECTIVES_H_

#include <cstdint>
#include <memory>

#include "fsl/proto/objective_config.pb.h"

namespace fsl {

class Backbone;
class Learner;
class Objective;

struct ObjectiveSpec {
  ObjectiveConfig config;
  std::shared_ptr<const Learner> learner;
  EpisodeConfig shape;  // N, K and Q in training
};

std::shared_ptr<const Objective> MakeEpisodic(const ObjectiveSpec& spec);
std::shared_ptr<const Objective> MakeLlc(const ObjectiveSpec& spec);
std::shared_ptr<const Objective> MakeMlmt(const ObjectiveSpec& spec);

inline std::shared_ptr<const Objective> MakeObjective(
    const ObjectiveSpec& spec) {
  switch (spec.config.kind()) {
    case ObjectiveConfig::EPISODIC:
      return MakeEpisodic(spec);
    case ObjectiveConfig::LLC:
      return MakeLlc(spec);
    case ObjectiveConfig::MLMT:
      return MakeMlmt(spec);
  }
  return nullptr;
}

// Pre-training: a linear classifier over all `classes` training classes.
std::shared_ptr<const Objective> MakeSupervised(
    std::shared_ptr<const Backbone> backbone, int64_t classes, int batch_size,
    const AugmentConfig& augment);

}  // namespace fsl

#endif  // FSL_OBJECTIVES_OBJECTIVES_H_
