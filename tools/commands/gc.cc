#include <iostream>

#include "absl/strings/str_format.h"
#include "fsl/base/status.h"
#include "fsl/tracking/cleanup.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_bool(features, false,
            "Also remove the kept features of frozen backbones.");

namespace fsl {
namespace {

absl::Status GcMain(std::span<const std::string> /*arguments*/) {
  FSL_ASSIGN_OR_RETURN(const auto files,
                       FindGarbage(DatabasePath(), FLAGS_features));
  double bytes = 0;
  for (const std::filesystem::path& file : files) {
    bytes += std::filesystem::file_size(file);
    if (!FLAGS_dry_run) std::filesystem::remove(file);
    std::cout << file.string() << "\n";
  }
  return Print(absl::StrFormat("%s %.1f MB in %d files.\n",
                               FLAGS_dry_run ? "Would free" : "Freed",
                               bytes / 1e6, files.size()));
}

}  // namespace

Command GcCommand() {
  return {
      .name = "gc",
      .arguments = "",
      .help = R"(Removes the checkpoints that no run needs.
It asks every database in the folder of --db, since they share their checkpoints.

  fsl gc --dry_run)",
      .flags = {"db", "dry_run", "features"},
      .argument_count = 0,
      .run = GcMain,
  };
}

}  // namespace fsl
