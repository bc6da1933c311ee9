#include <span>
#include <string>

#include "tools/cli/program.h"
#include "tools/commands/commands.h"
#include "tools/commands/database/print_query.h"

namespace fsl {
namespace {

constexpr char kRuns[] = R"sql(
SELECT id, stage, status, summary, dataset, seed, round(mean, 2) AS accuracy,
       round(seconds, 1) AS seconds, started_at
FROM runs LEFT JOIN run_metrics ON run_id = id AND metric = 'accuracy'
ORDER BY started_at, runs.rowid)sql";

}  // namespace

Command RunsCommand() {
  return {
      .name = "runs",
      .arguments = "",
      .help = "Lists the database's runs, oldest first.",
      .flags = {"db", "format"},
      .argument_count = 0,
      .run = [](std::span<const std::string>) { return PrintQuery(kRuns); },
  };
}

}  // namespace fsl
