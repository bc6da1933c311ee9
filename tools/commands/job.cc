#include <algorithm>

#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/cluster/cluster.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DEFINE_string(table, "", "The experiment that has the job's cell.");
DEFINE_string(cell, "", "The whole \"row / column\" label of that cell.");

namespace fsl {
namespace {

absl::StatusOr<Stage> StageFromFlags() {
  for (const Stage stage : {Stage::kPretrain, Stage::kTrain, Stage::kEval}) {
    if (FLAGS_stage == Name(stage)) return stage;
  }
  return InputError("--stage=", FLAGS_stage,
                    " is not pretrain, train or eval.");
}

absl::Status JobMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const Stage stage, StageFromFlags());
  FSL_ASSIGN_OR_RETURN(const auto experiments, FindExperiments(arguments));
  FSL_ASSIGN_OR_RETURN(const Selection selection, SelectionFromFlags());
  FSL_ASSIGN_OR_RETURN(std::vector<Cell> cells,
                       PlanCells(experiments, selection));
  std::erase_if(cells, [](const Cell& cell) {
    return cell.experiment != FLAGS_table || cell.Label() != FLAGS_cell;
  });
  if (cells.size() != 1) {
    return InputError(
        "--table, --cell and --seeds must name one cell. `fsl submit "
        "--dry_run` shows how.");
  }
  FSL_ASSIGN_OR_RETURN(const Workspace workspace, WorkspaceFromFlags());
  FSL_ASSIGN_OR_RETURN(const auto open, OpenCells(cells, workspace));
  return RunJob(*std::ranges::find(experiments, FLAGS_table, &Experiment::name),
                open[0], stage, workspace);
}

}  // namespace

Command JobCommand() {
  return {
      .name = "job",
      .arguments = "TABLE...",
      .help = R"(Does one stage of one cell, as the scripts of `fsl submit` ask.
It records in the folder jobs beside the database, which it never opens.)",
      .flags = WithTrainingFlags(
          {"scale", "only", "seeds", "table", "cell", "stage"}),
      .argument_count = 1,
      .run = JobMain,
      .takes_more = true,
  };
}

}  // namespace fsl
