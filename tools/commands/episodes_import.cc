#include "fsl/base/status.h"
#include "fsl/workflows/episodes.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"

DEFINE_bool(
    replace, false,
    "Replace the scores that the name has for these episodes and seeds.");
DEFINE_bool(met_views, false,
            "Each accuracy is the mean over the exported --views.");
DEFINE_bool(may_have_seen_test_classes, false,
            "Mark the scores so, as those of weights from ImageNet.");

namespace fsl {
namespace {

absl::Status EpisodesImportMain(std::span<const std::string> arguments) {
  const std::filesystem::path file = arguments[0];
  return Print(ImportEpisodes(
      file,
      {FLAGS_name.empty() ? file.stem().string() : FLAGS_name, FLAGS_replace,
       FLAGS_met_views, FLAGS_may_have_seen_test_classes},
      {DatabasePath()}));
}

}  // namespace

Command EpisodesImportCommand() {
  return {
      .name = "episodes import",
      .arguments = "FILE",
      .help = R"(Stores another program's accuracies on exported episodes.
FILE is CSV with the columns run, episode, accuracy (in percent) and, if there are
several, seed. The method gets a row in each table that uses the run, under --name
or else the file's name.

  fsl episodes import scores.csv --name='My method')",
      .flags = {"db", "name", "replace", "met_views",
                "may_have_seen_test_classes"},
      .argument_count = 1,
      .run = EpisodesImportMain,
  };
}

}  // namespace fsl
