#include "fsl/base/status.h"
#include "fsl/report/tensorboard.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status ExportMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  const std::string folder = FLAGS_out.empty() ? "tensorboard" : FLAGS_out;
  FSL_ASSIGN_OR_RETURN(const int runs,
                       ExportToTensorBoard(tracker, arguments, folder));
  return Print(absl::StrCat("Wrote ", runs, " runs to ", folder, ".\n"));
}

}  // namespace

Command ExportCommand() {
  return {
      .name = "export",
      .arguments = "[RUN...]",
      .help =
          R"(Writes runs for TensorBoard, in the folder tensorboard or --out.
Each brings the runs that it stands on. By default all are written.

  fsl export --out=logs && tensorboard --logdir=logs)",
      .flags = {"db", "out"},
      .argument_count = 0,
      .run = ExportMain,
      .takes_more = true,
  };
}

}  // namespace fsl
