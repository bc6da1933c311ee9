// What is refused before any work starts.

#ifndef FSL_RUNNER_CHECKS_H_
#define FSL_RUNNER_CHECKS_H_

#include <span>

#include "absl/status/status.h"
#include "fsl/packs/pack.h"
#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// Numbers out of bounds, and combinations that cannot work.
absl::Status CheckConfig(const RunConfig& config);

// Refuses a field of `written` that has no effect on any of `configs`.
absl::Status CheckApplies(const RunConfig& written,
                          std::span<const RunConfig> configs);

// Too few classes, images or pixels for one stage.
absl::Status CheckData(const RunConfig& config, Stage stage, const Pack& pack);

}  // namespace fsl

#endif  // FSL_RUNNER_CHECKS_H_
