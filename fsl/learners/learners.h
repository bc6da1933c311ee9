// The learners. Each registers an entry in the file of its name.

#ifndef FSL_LEARNERS_LEARNERS_H_
#define FSL_LEARNERS_LEARNERS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "fsl/base/registry.h"
#include "fsl/proto/model_config.pb.h"

namespace fsl {

class Backbone;
class Learner;

struct LearnerSpec {
  LearnerConfig config;
  std::shared_ptr<const Backbone> backbone;
  // Of a test episode. Few learners depend on them.
  int ways = 0, shots = 1;
  int training_classes = 0;  // or 0 outside training
};

// All that other code knows of a learner.
struct LearnerEntry {
  std::string kind;   // in configs, such as "FEAT"
  std::string about;  // a line, with its paper
  std::shared_ptr<const Learner> (*make)(const LearnerSpec&) = nullptr;

  bool has_temperature = false;
  // It adapts the backbone to the supports, by `inner_loop`.
  bool has_inner_loop = false;
  // Tensors of its head have a row for each of the N classes.
  bool tied_to_ways = false;
  // Besides, no other N can be served by averaging those rows.
  bool fixed_ways = false;
  // A query's answer depends on the other queries.
  bool transductive = false;
  // If not, it only fits supports, and training has nothing to do.
  bool trains = true;
  // It needs more of an image than the backbone's pooled feature.
  bool spatial = false;
  // It runs the backbone again for each support set, with a BlockHook.
  bool conditions_backbone = false;
  // Its head holds scales for the backbone's weights.
  bool scales_backbone = false;
  // What it needs of each training class (learner.h), on a frozen backbone: the
  // mean feature, or the weight of a cosine pre-training if there is one.
  enum Base : uint8_t { kNothing, kMeans, kWeights } base_classes = kNothing;

  // Limits, past which its memory or its method gives out.
  int most_supports = 5000;
  int (*most_ways)(const LearnerConfig&) = nullptr;

  bool AdaptsBackbone() const { return has_inner_loop || conditions_backbone; }
};
using RegisteredLearner = Registered<LearnerEntry>;

// Both throw if the kind is unknown, which CheckConfig refuses.
inline const LearnerEntry& EntryOf(const LearnerConfig& config) {
  return RegisteredLearner::All().at(config.kind());
}
inline std::shared_ptr<const Learner> MakeLearner(const LearnerSpec& spec) {
  return EntryOf(spec.config).make(spec);
}

}  // namespace fsl

#endif  // FSL_LEARNERS_LEARNERS_H_
