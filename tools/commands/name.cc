#include "fsl/base/status.h"
#include "fsl/tracking/tracker.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status NameMain(std::span<const std::string> arguments) {
  FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(DatabasePath()).status());
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const RunRecord run, tracker.ResolveRun(arguments[0]));
  return tracker.NameRun(run.id, arguments[1]);
}

}  // namespace

Command NameCommand() {
  return {
      .name = "name",
      .arguments = "RUN NAME",
      .help = R"(Gives a run a name, which then serves as its id does.
An empty name removes it.

  fsl name 3fa9 wide-llc)",
      .flags = {"db"},
      .argument_count = 2,
      .run = NameMain,
  };
}

}  // namespace fsl
