#include "fsl/base/status.h"
#include "fsl/tracking/tracker.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_bool(remove, false, "Take the tags off.");

namespace fsl {
namespace {

absl::Status TagMain(std::span<const std::string> arguments) {
  FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(DatabasePath()).status());
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const RunRecord run, tracker.ResolveRun(arguments[0]));
  for (const std::string& tag : arguments.subspan(1))
    FSL_RETURN_IF_ERROR(tracker.TagRun(run.id, tag, !FLAGS_remove));
  return absl::OkStatus();
}

}  // namespace

Command TagCommand() {
  return {
      .name = "tag",
      .arguments = "RUN TAG...",
      .help = R"(Tags a run, for `fsl runs --tag`.

  fsl tag 3fa9 paper ablation)",
      .flags = {"db", "remove"},
      .argument_count = 2,
      .run = TagMain,
      .takes_more = true,
  };
}

}  // namespace fsl
