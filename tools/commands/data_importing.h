// What `data import` and `data get` share.

#ifndef TOOLS_COMMANDS_DATA_IMPORTING_H_
#define TOOLS_COMMANDS_DATA_IMPORTING_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/importers/import.h"

namespace fsl {

// The names of their flags, after `others`.
std::vector<std::string> WithImportFlags(std::vector<std::string> others);

// `options` with whatever those flags set, and with its news going to the log.
absl::StatusOr<ImportOptions> ImportOptionsFromFlags(ImportOptions options);

// Prints the data set's description.
absl::Status ImportAndDescribe(const ImportOptions& options);

}  // namespace fsl

#endif  // TOOLS_COMMANDS_DATA_IMPORTING_H_
