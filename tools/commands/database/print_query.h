#ifndef TOOLS_COMMANDS_DATABASE_PRINT_QUERY_H_
#define TOOLS_COMMANDS_DATABASE_PRINT_QUERY_H_

#include <string>

#include "absl/status/status.h"

namespace fsl {

// Asks --db, and prints the answer to standard output in --format.
absl::Status PrintQuery(const std::string& sql);

}  // namespace fsl

#endif  // TOOLS_COMMANDS_DATABASE_PRINT_QUERY_H_
