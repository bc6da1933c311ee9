// What the commands that train or test share.

#ifndef TOOLS_COMMANDS_TRAINING_FLAGS_H_
#define TOOLS_COMMANDS_TRAINING_FLAGS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/plan/plan.h"
#include "fsl/proto/config.pb.h"
#include "fsl/report/document.h"
#include "fsl/workflows/single.h"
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

// This program's `command` on the same database, data and tables, with those of
// `flags` that were given.
std::vector<std::string> SameCommand(const char* command,
                                     std::initializer_list<const char*> flags,
                                     std::span<const std::string> tables);

// Prints each document, with a blank line between them.
Viewer PrintingViewer();
// Prints the runs and their results, and gives their failure.
absl::Status PrintOutcome(const absl::StatusOr<Outcome>& outcome);

}  // namespace fsl

#endif  // TOOLS_COMMANDS_TRAINING_FLAGS_H_
