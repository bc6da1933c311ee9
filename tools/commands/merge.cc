#include "fsl/tracking/merge.h"

#include <iostream>

#include "fsl/base/status.h"
#include "tools/commands/commands.h"

namespace fsl {
namespace {

absl::Status MergeMain(std::span<const std::string> arguments) {
  const std::vector<std::filesystem::path> paths(arguments.begin(),
                                                 arguments.end());
  FSL_ASSIGN_OR_RETURN(const MergeSummary merged,
                       MergeFiles(paths, DatabasePath()));
  std::cout << DatabasePath().string() << ": files merged: " << merged.files
            << "; runs added or replaced: " << merged.runs << "\n";
  if (merged.files == 0 && merged.busy.empty())
    return InputError(
        "found no database to merge. Name .db files, or their folder.");
  for (const std::filesystem::path& file : merged.busy)
    std::cout << "Left for later, as its job is at work: " << file.string()
              << "\n";
  for (const std::string& id : merged.conflicts) {
    std::cout << "Run " << id
              << " ended with other bits in two files, as on two machines. One "
                 "record keeps that id, and other weights get another.\n";
  }
  return absl::OkStatus();
}

}  // namespace

Command MergeCommand() {
  return {
      .name = "merge",
      .arguments = "FILE...",
      .help = R"(Adds other databases to this one.
A folder stands for its *.db. Order and repetition make no difference.

  fsl merge results/jobs
  fsl merge laptop.db cluster.db --db=all.db)",
      .flags = {"db"},
      .argument_count = 1,
      .run = MergeMain,
      .takes_more = true,
  };
}

}  // namespace fsl
