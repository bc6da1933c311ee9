// What makes two runs the same run, and two chains of runs the same recipe.

#ifndef FSL_TRACKING_IDENTITY_H_
#define FSL_TRACKING_IDENTITY_H_

#include <map>
#include <string>

#include "absl/status/status.h"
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

// Null if there is none.
const RunRecord* FindStage(const Lineage& lineage, Stage stage);

int64_t TrainingSeed(const Lineage& lineage);

// All that decides the images of an evaluation's episode i, by name.
std::map<std::string, std::string> EpisodeFields(const RunRecord& evaluation);

// For what a user calls a run or a method. `what` starts the message.
absl::Status CheckLabel(std::string_view what, const std::string& label);

}  // namespace fsl

#endif  // FSL_TRACKING_IDENTITY_H_
