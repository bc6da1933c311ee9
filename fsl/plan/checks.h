// What is refused before any work starts.

#ifndef FSL_PLAN_CHECKS_H_
#define FSL_PLAN_CHECKS_H_

#include <set>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Numbers out of bounds, and combinations that cannot work.
absl::Status CheckConfig(const RunConfig& config);

// Whether a model that was trained with one learner can serve another.
absl::Status CheckReplaces(const LearnerConfig& trained,
                           const LearnerConfig& tested);

// Refuses a field of `written` that has no effect on any of `configs`.
absl::Status CheckApplies(const RunConfig& written,
                          std::span<const RunConfig> configs);

// Too few classes, images or pixels for one stage.
absl::Status CheckData(const RunConfig& config, Stage stage, const Pack& pack);

// Refuses to test on a class of `pack` that has one of the `trained` names.
absl::Status CheckUnseen(const RunConfig& config, const Pack& pack,
                         const std::set<std::string>& trained);

// Whether weights that were trained on the named classes, and perhaps on
// `unknown` others, may have seen one that the config tests on.
bool MayHaveSeenTestClasses(const RunConfig& config, const Pack& pack,
                            const std::set<std::string>& trained, bool unknown);

}  // namespace fsl

#endif  // FSL_PLAN_CHECKS_H_
