// What makes two runs the same run, and two chains of runs the same recipe.

#ifndef FSL_TRACKING_IDENTITY_H_
#define FSL_TRACKING_IDENTITY_H_

#include <string>

#include "fsl/proto/config.pb.h"
#include "fsl/tracking/records.h"

namespace fsl {

// As the version that stored it meant it.
RunConfig StoredConfig(const RunRecord& run);

// A hash of all that decides the run's result.
std::string RunId(const RunRecord& run);

// Equal for two lineages if their settings and data differ in the training seed
// alone.
std::string Recipe(const Lineage& lineage);
std::string RecipeHash(const Lineage& lineage);

// Whether a query's answer in this run depends on the other queries.
bool IsTransductive(const RunRecord& run);

}  // namespace fsl

#endif  // FSL_TRACKING_IDENTITY_H_
