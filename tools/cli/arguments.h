// The command line, read without gflags' parser, which ends the process with
// status 1 on wrong usage and accepts every flag that is linked in.

#ifndef TOOLS_CLI_ARGUMENTS_H_
#define TOOLS_CLI_ARGUMENTS_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace fsl {

struct Arguments {
  struct Flag {
    std::string name;
    std::optional<std::string> value;
  };
  std::vector<Flag> flags;
  std::vector<std::string> words;  // the command's name, then its arguments
  bool help = false;
  bool version = false;
};

// Takes gflags' forms in any order: --name=value, --name value, --name and
// --noname for a bool. Everything after "--" is a word.
Arguments SplitArguments(std::span<const std::string> line);

// Gives gflags each value. Refuses a flag that is not among `allowed`.
absl::Status SetFlags(std::span<const Arguments::Flag> flags,
                      std::span<const std::string> allowed);

}  // namespace fsl

#endif  // TOOLS_CLI_ARGUMENTS_H_
