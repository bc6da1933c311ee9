// A query's answer in each output format.

#ifndef FSL_REPORT_QUERY_TEXT_H_
#define FSL_REPORT_QUERY_TEXT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/tracking/database.h"

namespace fsl {

// With a header line. NULL is a blank field and the empty text is "". Text that
// a spreadsheet would run as a formula gets an apostrophe before it.
std::string QueryCsv(const QueryResult& result);
// One line of that.
std::string CsvLine(const std::vector<QueryResult::Value>& row);

// A list of objects, one a line. Refuses columns that share a name.
absl::StatusOr<std::string> QueryJson(const QueryResult& result);

std::string QueryMarkdown(const QueryResult& result);

}  // namespace fsl

#endif  // FSL_REPORT_QUERY_TEXT_H_
