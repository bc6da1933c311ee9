#include <iostream>

#include "fsl/base/status.h"
#include "fsl/report/comparison.h"
#include "fsl/report/markdown.h"
#include "gflags/gflags.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status CompareMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(
      const Document document,
      CompareRuns(tracker, arguments[0], arguments[1], FLAGS_all_seeds));
  std::cout << Markdown(document);
  return absl::OkStatus();
}

}  // namespace

Command CompareCommand() {
  return {
      .name = "compare",
      .arguments = "RUN RUN",
      .help = R"(Tests whether one run beats another on the same episodes.
A verdict needs three training seeds of each; docs/verdicts.md gives the method.

  fsl compare 3fa9 c07e --all_seeds)",
      .flags = {"db", "all_seeds"},
      .argument_count = 2,
      .run = CompareMain,
  };
}

}  // namespace fsl
