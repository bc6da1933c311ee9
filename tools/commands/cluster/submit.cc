#include <iostream>

#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/runner/slurm.h"
#include "tools/commands/commands.h"
#include "tools/training/flags.h"

DEFINE_string(sbatch, "",
              "Options for every job, such as '--partition=gpu --time=4:00:00 "
              "--mem=32G'.");

namespace fsl {
namespace {

absl::Status Run(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const auto experiments, EmbeddedExperiments(arguments));
  FSL_ASSIGN_OR_RETURN(const Selection selection, SelectionFromFlags());
  const Workspace workspace{DatabasePath(), DataDir()};
  std::vector<std::string> command = {
      std::filesystem::canonical("/proc/self/exe"), "job",
      "--db=" + workspace.database.string(),
      "--data_dir=" + workspace.data_dir.string()};
  for (const char* name :
       {"scale", "dataset", "only", "set", "device", "save_every"}) {
    const auto flag = gflags::GetCommandLineFlagInfoOrDie(name);
    if (!flag.is_default)
      command.push_back("--" + flag.name + "=" + flag.current_value);
  }
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Submit(
      experiments, selection,
      {command, FLAGS_device, FLAGS_threads, FLAGS_sbatch, FLAGS_dry_run},
      workspace, std::cout);
}

}  // namespace

Command SubmitCommand() {
  return {
      .name = "submit",
      .arguments = "EXPERIMENT...",
      .help = R"(Runs tables on Slurm, as job arrays.
Finished work is skipped. --threads and --device=cuda ask for CPUs and a GPU.

  fsl submit llc_table3 --scale=small --seeds=0,1,2 --threads=8 --dry_run
  fsl submit table1_mini --sbatch='--partition=short --time=30')",
      .flags =
          WithTrainingFlags({"scale", "only", "seeds", "sbatch", "dry_run"}),
      .argument_count = 1,
      .run = Run,
      .takes_more = true,
  };
}

}  // namespace fsl
