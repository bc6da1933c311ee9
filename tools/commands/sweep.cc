#include "fsl/workflows/sweep.h"

#include "fsl/base/status.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DEFINE_string(grid, "",
              "Config fields with their values, such as "
              "'train.optimizer.rate=0.1,0.01 train.steps=300,600'.");

namespace fsl {
namespace {

absl::Status SweepMain(std::span<const std::string> arguments) {
  Sweep sweep{.file = arguments[0], .grid = FLAGS_grid};
  FSL_ASSIGN_OR_RETURN(sweep.seeds, SeedsFromFlags());
  FSL_ASSIGN_OR_RETURN(sweep.overrides, OverridesWithDataset());
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
  return RunSweep(sweep, workspace, PrintingViewer());
}

}  // namespace

Command SweepCommand() {
  return {
      .name = "sweep",
      .arguments = "CONFIG",
      .help = R"(Tunes a config over a grid of fields, as a table.
Ranks the points on the validation classes, over all seeds, and tests the best.
Finished runs are reused.

  fsl sweep mine.textproto --grid='objective.llc.gamma=0,0.5,1' --seeds=0,1,2)",
      .flags = WithTrainingFlags({"grid", "seeds"}),
      .argument_count = 1,
      .run = SweepMain,
  };
}

}  // namespace fsl
