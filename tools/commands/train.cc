#include "fsl/base/status.h"
#include "fsl/cost/dry_run.h"
#include "fsl/workflows/single.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status TrainMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesWithDataset());
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
  if (FLAGS_dry_run) {
    FSL_ASSIGN_OR_RETURN(const OpenCell cell,
                         OpenConfigFile(arguments[0], overrides, workspace));
    return Print(DescribeCells({&cell, 1}, workspace));
  }
  return PrintOutcome(TrainConfigFile(arguments[0], overrides, workspace));
}

}  // namespace

Command TrainCommand() {
  return {
      .name = "train",
      .arguments = "CONFIG",
      .help = R"(Pre-trains, trains and tests one config.
CONFIG is a RunConfig in Protobuf text. Finished runs are reused.

  fsl train experiments/examples/llc.textproto
  fsl train mine.textproto --dataset=flowers --set='train { seed: 1 }')",
      .flags = WithTrainingFlags({"dry_run"}),
      .argument_count = 1,
      .run = TrainMain,
  };
}

}  // namespace fsl
