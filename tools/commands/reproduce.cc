#include "fsl/workflows/reproduce.h"

#include "fsl/base/status.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status ReproduceMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
  return Reproduce({arguments[0], FLAGS_dataset, FLAGS_threads == 0}, workspace,
                   PrintingViewer());
}

}  // namespace

Command ReproduceCommand() {
  return {
      .name = "reproduce",
      .arguments = "RUN",
      .help = R"(Does a run again from its record, and names what differs.
It also redoes the runs that it stands on, by default with the recorded threads.
The exit status is 1 unless every bit of the results is the same.

  fsl reproduce 3fa9)",
      .flags = {"db", "data_dir", "dataset", "device", "threads", "save_every"},
      .argument_count = 1,
      .run = ReproduceMain,
  };
}

}  // namespace fsl
