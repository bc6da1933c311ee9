#include <iostream>

#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/cluster/slurm.h"
#include "tools/commands/commands.h"
#include "tools/commands/training_flags.h"

DEFINE_string(sbatch, "",
              "Options for every job, such as '--partition=gpu --time=4:00:00 "
              "--mem=32G'.");

namespace fsl {
namespace {

absl::Status SubmitMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const auto experiments, FindExperiments(arguments));
  FSL_ASSIGN_OR_RETURN(const Selection selection, SelectionFromFlags());
  const Workspace workspace{DatabasePath(), DataDir()};
  const std::vector<std::string> command = SameCommand(
      "job", {"scale", "dataset", "only", "set", "device", "save_every"},
      arguments);
  std::string said;
  absl::Status status = Submit(
      experiments, selection,
      {command, FLAGS_device, FLAGS_threads, FLAGS_sbatch, FLAGS_dry_run},
      workspace, said);
  std::cout << said;
  return status;
}

}  // namespace

Command SubmitCommand() {
  return {
      .name = "submit",
      .arguments = "TABLE...",
      .help = R"(Runs tables on Slurm, as job arrays.
TABLE is as for `fsl run`. Finished work is skipped.
--threads and --device=cuda ask for CPUs and a GPU.

  fsl submit llc_table3 --scale=small --seeds=0,1,2 --threads=8 --dry_run
  fsl submit table1_mini --sbatch='--partition=short --time=30')",
      .flags =
          WithTrainingFlags({"scale", "only", "seeds", "sbatch", "dry_run"}),
      .argument_count = 1,
      .run = SubmitMain,
      .takes_more = true,
  };
}

}  // namespace fsl
