// The program behind every table.

#include <iostream>
#include <string>

#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/runner/dry_run.h"
#include "fsl/runner/experiment.h"
#include "tools/cli/program.h"
#include "tools/stamp/version.h"
#include "tools/training/flags.h"

namespace fsl {
namespace {

absl::Status Run(std::span<const std::string> /*arguments*/) {
  FSL_ASSIGN_OR_RETURN(const auto experiments, EmbeddedExperiments());
  FSL_ASSIGN_OR_RETURN(const Selection selection, SelectionFromFlags());
  FSL_ASSIGN_OR_RETURN(Workspace workspace, WorkspaceFromFlags());
  workspace.gnuplot = Gnuplot();
  return (FLAGS_dry_run ? PrintPlan : RunExperiments)(experiments, selection,
                                                      workspace, std::cout);
}

}  // namespace
}  // namespace fsl

int main(int argc, char** argv) {
  const fsl::Command command{
      .help =
          R"(Trains and tests a table's cells, and prints them beside the published figures.
Finished cells are reused, and an interrupted one goes on.

  --dataset=mini_imagenet --only=LLC --seeds=0,1,2
  --scale=paper --dry_run
  --set='train { steps: 200 }')",
      .flags = fsl::WithTrainingFlags({"scale", "only", "seeds", "dry_run"}),
      .run = fsl::Run};
  return fsl::RunProgram(argc, argv, {command}, fsl::Version());
}
