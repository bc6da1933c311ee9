// The learners, each defined in the file of its name.

#ifndef FSL_LEARNERS_LEARNERS_H_
#define FSL_LEARNERS_LEARNERS_H_

#include <memory>

#include "fsl/proto/model_config.pb.h"

namespace fsl {

class Backbone;
class Learner;

struct LearnerSpec {
  LearnerConfig config;
  std::shared_ptr<const Backbone> backbone;
  // Classes in an episode. Only plain MAML is bound to it.
  int ways = 0;
};

std::shared_ptr<const Learner> MakeProtoNet(const LearnerSpec& spec);
// MAML, Unicorn-MAML or ProtoMAML.
std::shared_ptr<const Learner> MakeMaml(const LearnerSpec& spec);
std::shared_ptr<const Learner> MakeMatchingNet(const LearnerSpec& spec);
std::shared_ptr<const Learner> MakeRelationNet(const LearnerSpec& spec);
std::shared_ptr<const Learner> MakeFeat(const LearnerSpec& spec);
std::shared_ptr<const Learner> MakeImp(const LearnerSpec& spec);
std::shared_ptr<const Learner> MakeMetaOptNet(const LearnerSpec& spec);

inline std::shared_ptr<const Learner> MakeLearner(const LearnerSpec& spec) {
  switch (spec.config.kind()) {
    case LearnerConfig::PROTONET:
      return MakeProtoNet(spec);
    case LearnerConfig::MAML:
    case LearnerConfig::UNICORN_MAML:
    case LearnerConfig::PROTOMAML:
      return MakeMaml(spec);
    case LearnerConfig::MATCHINGNET:
      return MakeMatchingNet(spec);
    case LearnerConfig::RELATIONNET:
      return MakeRelationNet(spec);
    case LearnerConfig::FEAT:
      return MakeFeat(spec);
    case LearnerConfig::IMP:
      return MakeImp(spec);
    case LearnerConfig::METAOPTNET:
      return MakeMetaOptNet(spec);
  }
  return nullptr;
}

}  // namespace fsl

#endif  // FSL_LEARNERS_LEARNERS_H_
