#include <span>
#include <string>

#include "fsl/tracking/store.h"
#include "tools/cli/program.h"
#include "tools/commands/commands.h"
#include "tools/commands/print_query.h"

namespace fsl {
namespace {

constexpr char kRuns[] = R"sql(
SELECT id, stage, status, summary, dataset, seed, round(mean, 2) AS accuracy,
       round(seconds, 1) AS seconds, started_at,
       iif(may_have_seen_test_classes, 'may have seen the test classes', NULL)
         AS mark
FROM runs LEFT JOIN run_metrics ON run_id = id AND metric = 'accuracy'
ORDER BY started_at, stage = 'eval', stage = 'train', id)sql";

void MarkStale(QueryResult& runs) {
  const Store store = Store::Beside(DatabasePath());
  for (auto& row : runs.rows) {
    row[2] = store.Status(std::get<std::string>(row[0]),
                          std::get<std::string>(row[2]));
  }
}

}  // namespace

Command RunsCommand() {
  return {
      .name = "runs",
      .arguments = "",
      .help = R"(Lists the database's runs, oldest first.
A stale one's process has died, and the command that began it goes on.

  fsl runs --format=csv)",
      .flags = {"db", "format"},
      .argument_count = 0,
      .run =
          [](std::span<const std::string>) {
            return PrintQuery(kRuns, MarkStale);
          },
  };
}

}  // namespace fsl
