#include "tools/training/flags.h"

#include <atomic>
#include <csignal>

#include "fsl/base/status.h"
#include "fsl/config/text.h"
#include "fsl/runner/machine.h"
#include "tools/cli/program.h"
#include "tools/stamp/stamp.h"

DEFINE_string(dataset, "",
              "An imported data set to use. In a table it replaces the first "
              "one; OLD=NEW,... replaces any.");
DEFINE_string(set, "",
              "Config fields to change, such as 'train { steps: 100 }'.");
DEFINE_string(device, "auto", "auto, cpu, cuda or cuda:N.");
DEFINE_int32(threads, 0, "CPU threads; 0 takes one for each core.");

namespace fsl {
namespace {

std::atomic<bool> stop_asked = false;

void AskToStop(int signal) {
  stop_asked = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

std::vector<std::string> WithTrainingFlags(std::vector<std::string> others) {
  others.insert(others.end(),
                {"dataset", "set", "db", "data_dir", "device", "threads"});
  return others;
}

absl::StatusOr<RunConfig> OverridesFromFlags() {
  RunConfig overrides;
  FSL_RETURN_IF_ERROR(ParseText(FLAGS_set, "--set", overrides));
  return overrides;
}

absl::StatusOr<Workspace> WorkspaceFromFlags() {
  FSL_ASSIGN_OR_RETURN(Provenance machine,
                       SetUpMachine(FLAGS_device, FLAGS_threads));
  machine.commit = BuildCommit();
  machine.dirty = BuildIsDirty();
  std::signal(SIGINT, AskToStop);
  std::signal(SIGTERM, AskToStop);
  return Workspace{DatabasePath(), DataDir(), machine, &stop_asked};
}

}  // namespace fsl
