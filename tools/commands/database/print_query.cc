#include "tools/commands/database/print_query.h"

#include <iostream>
#include <string>

#include "absl/status/status.h"
#include "fsl/base/status.h"
#include "fsl/report/query_text.h"
#include "fsl/tracking/database.h"
#include "fsl/tracking/tracker.h"
#include "gflags/gflags.h"
#include "tools/cli/program.h"

DEFINE_string(format, "md", "How to print the rows: md, csv or json.");

namespace fsl {
namespace {

bool IsFormat(const char* /*flag*/, const std::string& value) {
  return value == "md" || value == "csv" || value == "json";
}
DEFINE_validator(format, &IsFormat);

}  // namespace

absl::Status PrintQuery(const std::string& sql) {
  FSL_ASSIGN_OR_RETURN(const Tracker tracker,
                       Tracker::OpenReadOnly(DatabasePath()));
  FSL_ASSIGN_OR_RETURN(const QueryResult result, tracker.Query(sql));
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
