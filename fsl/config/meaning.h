// What the layers that run configs and those that report on them must agree on.

#ifndef FSL_CONFIG_MEANING_H_
#define FSL_CONFIG_MEANING_H_

#include <string_view>

#include "fsl/config/fields.h"
#include "fsl/proto/config.pb.h"

namespace fsl {

// A fingerprint or a digest stands for a file, under any name.
inline void ClearWhatChangesNoResult(RunConfig& config) {
  config.clear_dataset();
  config.mutable_pretrain()->clear_weights();
  config.mutable_backbone()->clear_recompute();
  config.mutable_learner()->clear_transductive();
  ClearInert(config);
}

// Of a config that has its defaults. Earlier records have only the second sign.
inline bool IsTransductive(const LearnerConfig& learner) {
  return learner.transductive() || learner.inner_loop().query_statistics() ==
                                       InnerLoopConfig::TRANSDUCTIVE;
}

// Whether NAME, or a half of TRAIN+TEST, is a built-in set of generated images.
inline bool IsDemoDataset(std::string_view name) {
  if (const size_t plus = name.find('+'); plus != std::string_view::npos)
    return IsDemoDataset(name.substr(0, plus)) ||
           IsDemoDataset(name.substr(plus + 1));
  return name == "demo" || name.starts_with("demo_shifted_");
}

}  // namespace fsl

#endif  // FSL_CONFIG_MEANING_H_
