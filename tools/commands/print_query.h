#ifndef TOOLS_COMMANDS_PRINT_QUERY_H_
#define TOOLS_COMMANDS_PRINT_QUERY_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "fsl/tracking/database.h"

namespace fsl {

// Asks --db, and prints the answer to standard output in --format.
absl::Status PrintQuery(const std::string& sql,
                        const std::function<void(QueryResult&)>& amend = {});

}  // namespace fsl

#endif  // TOOLS_COMMANDS_PRINT_QUERY_H_
