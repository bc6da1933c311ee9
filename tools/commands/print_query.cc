#include "tools/commands/print_query.h"

#include <iostream>

#include "fsl/base/status.h"
#include "fsl/report/query_text.h"
#include "fsl/tracking/tracker.h"
#include "tools/cli/program.h"
#include "tools/cli/shared_flags.h"

namespace fsl {

absl::Status PrintQuery(const std::string& sql,
                        const std::function<void(QueryResult&)>& amend) {
  if (FLAGS_format != "md" && FLAGS_format != "csv" && FLAGS_format != "json")
    return InputError("--format=", FLAGS_format, " is not md, csv or json.");
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(QueryResult result, tracker.Query(sql));
  if (amend) amend(result);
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
