// The flags of every program that trains or tests.

#ifndef TOOLS_TRAINING_FLAGS_H_
#define TOOLS_TRAINING_FLAGS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/proto/config.pb.h"
#include "fsl/runner/plan.h"
#include "fsl/runner/workspace.h"
#include "tools/cli/shared_flags.h"  // IWYU pragma: export

DECLARE_string(dataset);

namespace fsl {

// Their names, after `others`.
std::vector<std::string> WithTrainingFlags(std::vector<std::string> others);

// --set.
absl::StatusOr<RunConfig> OverridesFromFlags();
// --set and --dataset, for one config.
absl::StatusOr<RunConfig> OverridesWithDataset();
// Those two, --scale, --only and --seeds, for tables.
absl::StatusOr<Selection> SelectionFromFlags();

// Sets the process up by --device and --threads. From then on, the first SIGINT
// or SIGTERM stops a run at its next step, and one 2 seconds later ends the
// process.
absl::StatusOr<Workspace> WorkspaceFromFlags();

}  // namespace fsl

#endif  // TOOLS_TRAINING_FLAGS_H_
