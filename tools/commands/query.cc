#include <span>
#include <string>

#include "tools/cli/program.h"
#include "tools/commands/commands.h"
#include "tools/commands/print_query.h"

namespace fsl {

Command QueryCommand() {
  return {
      .name = "query",
      .arguments = "SQL",
      .help = R"(Answers one read-only SQL statement from the database.
The view `results` has a row for each measured cell, seed and metric, and
docs/database.md describes the rest.

  fsl query "SELECT row_label, column_label, mean, published FROM results"
  fsl query "SELECT * FROM step_metrics" --format=csv)",
      .flags = {"db", "format"},
      .argument_count = 1,
      .run =
          [](std::span<const std::string> sql) {
            return PrintRows(
                [&](const Tracker& tracker) { return tracker.Query(sql[0]); });
          },
  };
}

}  // namespace fsl
