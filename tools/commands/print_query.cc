#include "tools/commands/print_query.h"

#include <iostream>

#include "fsl/base/status.h"
#include "fsl/report/query_text.h"
#include "tools/cli/program.h"
#include "tools/cli/shared_flags.h"

namespace fsl {

absl::Status PrintRows(
    const std::function<absl::StatusOr<QueryResult>(const Tracker&)>& read) {
  if (FLAGS_format != "md" && FLAGS_format != "csv" && FLAGS_format != "json")
    return InputError("--format=", FLAGS_format, " is not md, csv or json.");
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const QueryResult result, read(tracker));
  if (FLAGS_format == "json") {
    FSL_ASSIGN_OR_RETURN(const std::string json, QueryJson(result));
    std::cout << json;
  } else {
    std::cout << (FLAGS_format == "csv" ? QueryCsv(result)
                                        : QueryMarkdown(result));
  }
  return absl::OkStatus();
}

}  // namespace fsl
