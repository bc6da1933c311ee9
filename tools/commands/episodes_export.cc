#include <iostream>

#include "fsl/base/status.h"
#include "fsl/workflows/episodes.h"
#include "gflags/gflags.h"
#include "tools/commands/commands.h"

DEFINE_string(images, "", "A .npy file to write the images to.");
DEFINE_string(views, "",
              "A .npy file to write each episode's augmented supports to.");

namespace fsl {
namespace {

absl::Status EpisodesExportMain(std::span<const std::string> arguments) {
  return ExportEpisodes(arguments[0], FLAGS_images, FLAGS_views,
                        {DatabasePath(), DataDir()},
                        [](const std::string& csv) { std::cout << csv; });
}

}  // namespace

Command EpisodesExportCommand() {
  return {
      .name = "episodes export",
      .arguments = "RUN",
      .help =
          R"(Lists an evaluation's episodes as CSV, for another program to score.
The column `image` is a place in the array that --images writes.

  fsl episodes export 3fa9 --images=images.npy > episodes.csv)",
      .flags = {"db", "data_dir", "images", "views"},
      .argument_count = 1,
      .run = EpisodesExportMain,
  };
}

}  // namespace fsl
