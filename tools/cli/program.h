// What every program shares: start-up, flags' checks, paths and exit status.

#ifndef TOOLS_CLI_PROGRAM_H_
#define TOOLS_CLI_PROGRAM_H_

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace fsl {

// A program, or one of `fsl`'s subcommands.
struct Command {
  std::string name;       // "data import"; empty for a program's only command
  std::string arguments;  // "PATH --name=NAME"
  std::string help;       // a sentence, then examples
  // The gflags that it takes; any other is wrong usage.
  std::vector<std::string> flags;
  // How many positional arguments follow the name.
  int argument_count = 0;
  std::function<absl::Status(std::span<const std::string>)> run;
  // Whether further ones may follow those.
  bool takes_more = false;
};

// Moves to the user's working directory under `bazel run`, starts glog, parses
// the flags, answers --help and --version, runs the command that the arguments
// name, prints its error, and returns the exit status.
int RunProgram(int argc, char** argv, const std::vector<Command>& commands,
               const std::string& version = "");

// Writes `text` to standard output, or gives its error.
absl::Status Print(const absl::StatusOr<std::string>& text);

// --db, or results/fsl.db in the checkout; outside a checkout, under the
// working directory.
std::filesystem::path DatabasePath();

// $FSL_RECORD, or the checkout's results/published.db. It need not exist.
std::filesystem::path RecordPath();

// --data_dir, or $FSL_DATA_DIR, or fsl/data in the user's cache folder.
std::filesystem::path DataDir();

}  // namespace fsl

#endif  // TOOLS_CLI_PROGRAM_H_
