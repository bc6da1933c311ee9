#include "absl/strings/str_split.h"
#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "fsl/report/overlay.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_string(metrics, "",
              "The curves to draw, such as loss/mkd,val/accuracy.");

namespace fsl {
namespace {

absl::Status PlotMain(std::span<const std::string> arguments) {
  const std::filesystem::path file =
      FLAGS_out.empty() ? "curves.svg" : FLAGS_out;
  if (file.extension() != ".svg" && file.extension() != ".png" &&
      file.extension() != ".pdf")
    return InputError("--out=", FLAGS_out, " must end in .svg, .png or .pdf.");
  FSL_RETURN_IF_ERROR(CheckOut());
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  const std::vector<std::string> metrics =
      absl::StrSplit(FLAGS_metrics, ',', absl::SkipEmpty());
  FSL_ASSIGN_OR_RETURN(
      const Sheet sheet,
      OverlayCurves(tracker, arguments, metrics, FLAGS_all_seeds));
  FSL_RETURN_IF_ERROR(DrawSheet(Gnuplot(), sheet, file));
  return Print(file.string() + "\n");
}

}  // namespace

Command PlotCommand() {
  return {
      .name = "plot",
      .arguments = "RUN...",
      .help = R"(Overlays the learning curves of runs, in curves.svg or --out.
Runs that differ in the seed alone become one line, with a band.

  fsl plot 3fa9 81d2 --all_seeds --out=curves.png)",
      .flags = {"db", "out", "metrics", "all_seeds"},
      .argument_count = 1,
      .run = PlotMain,
      .takes_more = true,
  };
}

}  // namespace fsl
