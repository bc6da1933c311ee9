#include <iostream>

#include "fsl/base/status.h"
#include "fsl/report/differences.h"
#include "fsl/report/markdown.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status DiffMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const Lineage a, ResolveLineage(tracker, arguments[0]));
  FSL_ASSIGN_OR_RETURN(const Lineage b, ResolveLineage(tracker, arguments[1]));
  FSL_ASSIGN_OR_RETURN(const Differences differences,
                       FindDifferences(tracker, a, tracker, b));
  std::cout << Markdown(
      DifferencesDocument(differences, a.back().id, b.back().id));
  return absl::OkStatus();
}

}  // namespace

Command DiffCommand() {
  return {
      .name = "diff",
      .arguments = "RUN RUN",
      .help =
          R"(Shows how two runs differ, in config, data, code, machine and results.
The runs whose weights they start from count too.

  fsl diff 3fa9 c07e)",
      .flags = {"db"},
      .argument_count = 2,
      .run = DiffMain,
  };
}

}  // namespace fsl
