#include "fsl/base/status.h"
#include "fsl/workflows/single.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status EvalMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesWithDataset());
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
  return PrintOutcome(EvaluateRun(arguments[0], overrides, workspace));
}

}  // namespace

Command EvalCommand() {
  return {
      .name = "eval",
      .arguments = "RUN",
      .help = R"(Tests a run's weights, on other episodes or data if asked.
RUN is an id from `fsl runs`, or enough of its first digits.

  fsl eval 3fa9 --set='episode { shots: 5 } eval { episodes: 600 }'
  fsl eval 3fa9 --dataset=flowers)",
      .flags = WithTrainingFlags({}),
      .argument_count = 1,
      .run = EvalMain,
  };
}

}  // namespace fsl
