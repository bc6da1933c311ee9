#include "fsl/base/status.h"
#include "fsl/workflows/models.h"
#include "fsl/workflows/single.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

namespace fsl {
namespace {

absl::Status EvalMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const RunConfig overrides, OverridesWithDataset());
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
  return PrintOutcome(
      (NamesARun(arguments[0], workspace) ? EvaluateRun : EvaluateWeights)(
          arguments[0], overrides, workspace));
}

}  // namespace

Command EvalCommand() {
  return {
      .name = "eval",
      .arguments = "RUN_OR_WEIGHTS",
      .help = R"(Tests a run's weights, on other episodes or data if asked.
RUN is a name or an id from `fsl runs`, or enough of its first digits. WEIGHTS is a
file, a model's folder or its Hugging Face id, and needs --dataset.

  fsl eval 3fa9 --set='episode { shots: 5 } eval { episodes: 600 }'
  fsl eval 3fa9 --dataset=flowers
  fsl eval feat.pth --dataset=mini_imagenet)",
      .flags = WithTrainingFlags({}),
      .argument_count = 1,
      .run = EvalMain,
  };
}

}  // namespace fsl
