#include "fsl/base/status.h"
#include "fsl/report/run_list.h"
#include "tools/cli/shared_flags.h"
#include "tools/commands/commands.h"
#include "tools/commands/print_query.h"

DEFINE_string(
    status, "",
    "Only those that are running, stale, done, failed or interrupted.");
DEFINE_string(tag, "", "Only those with this tag.");
DEFINE_string(match, "", "Only those that have this text in some column.");
DEFINE_string(sort, "",
              "A column to sort by; after a minus, from the highest.");
DEFINE_uint32(limit, 0, "Show at most this many.");

namespace fsl {
namespace {

absl::Status RunsMain(std::span<const std::string> /*arguments*/) {
  return PrintRows([](const Tracker& tracker) {
    return ListRuns(tracker, {FLAGS_stage, FLAGS_status, FLAGS_tag, FLAGS_match,
                              FLAGS_sort, FLAGS_limit});
  });
}

}  // namespace

Command RunsCommand() {
  return {
      .name = "runs",
      .arguments = "",
      .help = R"(Lists the database's runs, oldest first.
`seed` is the training seed, and `differs` has the settings that tell a run from others of
its summary. A stale run's process has died, and the command that began it goes on.

  fsl runs --stage=eval --sort=-accuracy --limit=10
  fsl runs --match=LLC --format=csv)",
      .flags = {"db", "format", "stage", "status", "tag", "match", "sort",
                "limit"},
      .argument_count = 0,
      .run = RunsMain,
  };
}

}  // namespace fsl
