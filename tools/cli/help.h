// The text of --help.

#ifndef TOOLS_CLI_HELP_H_
#define TOOLS_CLI_HELP_H_

#include <span>
#include <string>

#include "tools/cli/program.h"

namespace fsl {

// One line, such as "Usage: fsl show RUN [FLAGS]".
std::string Usage(const std::string& program, const Command& command);

// The usage, the command's help, and its flags as gflags describes them.
std::string CommandHelp(const std::string& program, const Command& command);

// Each command with the first sentence of its help.
std::string ProgramHelp(const std::string& program,
                        std::span<const Command> commands);

}  // namespace fsl

#endif  // TOOLS_CLI_HELP_H_
