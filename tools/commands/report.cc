#include "fsl/report/report.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "experiments/embedded.h"
#include "fsl/base/files.h"
#include "fsl/base/status.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_bool(claims, false, "In CSV, give the verdicts in place of the cells.");
DEFINE_bool(standalone, false,
            "In LaTeX, give a whole document with the notes and verdicts.");

namespace fsl {
namespace {

absl::StatusOr<ReportFormat> FormatFromFlags() {
  const std::string extension = std::filesystem::path(FLAGS_out).extension();
  std::string name = FLAGS_format;
  if (gflags::GetCommandLineFlagInfoOrDie("format").is_default &&
      !extension.empty())
    name = absl::AsciiStrToLower(extension.substr(1));
  if (name == "csv")
    return FLAGS_claims ? ReportFormat::kClaimsCsv : ReportFormat::kCsv;
  if (FLAGS_claims) return InputError("--claims needs --format=csv.");
  if (name == "md") return ReportFormat::kMarkdown;
  if (name == "latex" || name == "tex")
    return FLAGS_standalone ? ReportFormat::kLatex : ReportFormat::kLatexTables;
  if (name == "html") return ReportFormat::kHtml;
  return InputError(
      "\"", name,
      "\" is no format of a report. Give --format=md, latex, csv or html.");
}

absl::Status ReportMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const ReportFormat format, FormatFromFlags());
  FSL_RETURN_IF_ERROR(CheckOut());
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  const ReportRequest request{{arguments.begin(), arguments.end()},
                              FLAGS_scale,
                              FLAGS_only,
                              format,
                              Gnuplot()};
  FSL_ASSIGN_OR_RETURN(const std::string text, Report(tracker, request));
  if (!FLAGS_out.empty()) return WriteFileAtomically(FLAGS_out, {text});
  std::cout << text;
  return absl::OkStatus();
}

}  // namespace

Command ReportCommand() {
  return {
      .name = "report",
      .arguments = "[EXPERIMENT...]",
      .help = R"(Writes tables and verdicts from the database alone.
By default it has every experiment, with all its seeds. The extension of --out
gives the format.

  fsl report table1_mini --scale=small
  fsl report --out=report.html
  fsl report llc_table3 --format=latex
  fsl report --format=csv --claims)",
      .flags = {"db", "format", "out", "scale", "only", "claims", "standalone"},
      .argument_count = 0,
      .run = ReportMain,
      .takes_more = true,
  };
}

}  // namespace fsl
