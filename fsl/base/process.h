// Other programs.

#ifndef FSL_BASE_PROCESS_H_
#define FSL_BASE_PROCESS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

// Runs `command`, with no shell, on `input`, and gives its standard output. Its
// standard error is ours. A null `environment` is ours too.
absl::StatusOr<std::string> RunProcess(std::vector<std::string> command,
                                       std::string_view input,
                                       char* const* environment = nullptr);

// One word of Bash, on one line, that stands for `text`.
std::string ShellWord(std::string_view text);

}  // namespace fsl

#endif  // FSL_BASE_PROCESS_H_
