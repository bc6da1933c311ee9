#include "fsl/workflows/publish.h"

#include "absl/strings/str_join.h"
#include "experiments/embedded.h"
#include "fsl/base/status.h"
#include "gflags/gflags.h"
#include "tools/commands/commands.h"

DEFINE_string(page, "",
              "A Markdown file whose marked blocks to fill from the record; "
              "see docs/reports.md.");

namespace fsl {
namespace {

absl::Status PublishMain(std::span<const std::string> arguments) {
  FSL_ASSIGN_OR_RETURN(const auto files, Publish({DatabasePath(), arguments[0],
                                                  FLAGS_page, Gnuplot()}));
  return Print(absl::StrJoin(files, "\n") + "\n");
}

}  // namespace

Command PublishCommand() {
  return {
      .name = "publish",
      .arguments = "FOLDER",
      .help =
          R"(Adds the database's cells to a compact record, to share or commit.
FOLDER gets published.db, which is read-only, and its reports. The record holds no
weights, pictures or host names.

  fsl publish record
  fsl report --db=record/published.db)",
      .flags = {"db", "page"},
      .argument_count = 1,
      .run = PublishMain,
  };
}

}  // namespace fsl
