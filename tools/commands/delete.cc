#include <iostream>

#include "fsl/base/status.h"
#include "fsl/tracking/cleanup.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_bool(yes, false, "Delete what is listed.");

namespace fsl {
namespace {

absl::Status DeleteMain(std::span<const std::string> arguments) {
  FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(DatabasePath()).status());
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const Dependents all, DependentsOf(tracker, arguments));
  std::cout << "These runs go, with all that stand on their weights:\n";
  for (const RunRecord& run : all.runs)
    std::cout << "  " << run.id << "  " << Name(run.stage) << "  "
              << run.summary << "\n";
  if (!all.cells.empty()) std::cout << "These cells lose their figures:\n";
  for (const CellRecord& cell : all.cells) {
    std::cout << "  " << cell.experiment << ", " << cell.row_label << " / "
              << cell.column_label << ", " << cell.scale << ", seed "
              << cell.seed << "\n";
  }
  if (!FLAGS_yes) return Print("Nothing was deleted. Add --yes to do it.\n");
  FSL_RETURN_IF_ERROR(Delete(all, tracker));
  return Print("Deleted. `fsl gc` frees their checkpoints.\n");
}

}  // namespace

Command DeleteCommand() {
  return {
      .name = "delete",
      .arguments = "RUN...",
      .help = R"(Says what depends on runs, and with --yes deletes it all.

  fsl delete 3fa9
  fsl delete 3fa9 --yes)",
      .flags = {"db", "yes"},
      .argument_count = 1,
      .run = DeleteMain,
      .takes_more = true,
  };
}

}  // namespace fsl
