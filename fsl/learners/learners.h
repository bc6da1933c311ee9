// The learners. Each registers an entry in the file of its name.

#ifndef FSL_LEARNERS_LEARNERS_H_
#define FSL_LEARNERS_LEARNERS_H_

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
  // Classes in an episode. It matters only if `tied_to_ways`.
  int ways = 0;
};

// All that other code knows of a learner.
struct LearnerEntry {
  std::string kind;   // in configs, such as "FEAT"
  std::string about;  // a line, with its paper
  std::shared_ptr<const Learner> (*make)(const LearnerSpec&) = nullptr;

  bool has_temperature = false;
  // It adapts the backbone to the supports, by `inner_loop`.
  bool has_inner_loop = false;
  // Each tensor of its head has a row for each of the N classes.
  bool tied_to_ways = false;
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
