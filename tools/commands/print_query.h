#ifndef TOOLS_COMMANDS_PRINT_QUERY_H_
#define TOOLS_COMMANDS_PRINT_QUERY_H_

#include <functional>

#include "fsl/tracking/tracker.h"

namespace fsl {

// Prints what `read` finds in --db, in --format.
absl::Status PrintRows(
    const std::function<absl::StatusOr<QueryResult>(const Tracker&)>& read);

}  // namespace fsl

#endif  // TOOLS_COMMANDS_PRINT_QUERY_H_
