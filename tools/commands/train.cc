#include "fsl/base/status.h"
#include "fsl/workflows/single.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status TrainMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesWithDataset());
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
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
      .flags = WithTrainingFlags({}),
      .argument_count = 1,
      .run = TrainMain,
  };
}

}  // namespace fsl
