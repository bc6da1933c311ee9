#include <iostream>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "fsl/base/status.h"
#include "fsl/report/run_text.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/tracker.h"
#include "tools/cli/program.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status ShowMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const RunRecord run, tracker.ResolveRun(arguments[0]));
  FSL_ASSIGN_OR_RETURN(const std::string text, RunText(tracker, run));
  std::cout << text;
  return absl::OkStatus();
}

}  // namespace

Command ShowCommand() {
  return {
      .name = "show",
      .arguments = "RUN",
      .help = R"(Prints all that is recorded about a run.
RUN is an id from `fsl runs`, or enough of its first digits.

  fsl show 3fa9)",
      .flags = {"db"},
      .argument_count = 1,
      .run = ShowMain,
  };
}

}  // namespace fsl
