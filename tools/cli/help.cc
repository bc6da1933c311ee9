#include "tools/cli/help.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gflags/gflags.h"

namespace fsl {
namespace {

// The term, and below it the text, indented and wrapped.
std::string Definition(std::string_view term, std::string_view text) {
  constexpr size_t kWidth = 80;
  constexpr std::string_view kIndent = "     ";
  std::string lines = absl::StrCat("  ", term, "\n");
  std::string line(kIndent);
  for (const std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
    if (line != kIndent && line.size() + 1 + word.size() > kWidth) {
      absl::StrAppend(&lines, line, "\n");
      line = kIndent;
    }
    absl::StrAppend(&line, " ", word);
  }
  return absl::StrCat(lines, line, "\n");
}

std::string FlagHelp(const std::string& name) {
  const auto info = gflags::GetCommandLineFlagInfoOrDie(name.c_str());
  std::string term = "--" + name;
  if (info.type != "bool") term += info.type == "string" ? "=TEXT" : "=NUMBER";
  if (!info.default_value.empty() && info.default_value != "false") {
    absl::StrAppend(&term, " (default: ", info.default_value, ")");
  }
  return Definition(term, info.description);
}

std::string Synopsis(const Command& command) {
  return std::string(absl::StripAsciiWhitespace(
      absl::StrCat(command.name, " ", command.arguments)));
}

std::string_view FirstSentence(std::string_view help) {
  const size_t stop = std::min(help.find(". "), help.find(".\n"));
  return help.substr(
      0, stop == std::string_view::npos ? help.find('\n') : stop + 1);
}

}  // namespace

std::string Usage(const std::string& program, const Command& command) {
  const std::string synopsis = Synopsis(command);
  return absl::StrCat("Usage: ", program, synopsis.empty() ? "" : " ", synopsis,
                      command.flags.empty() ? "" : " [FLAGS]");
}

std::string CommandHelp(const std::string& program, const Command& command) {
  std::string help =
      absl::StrCat(Usage(program, command), "\n\n",
                   absl::StripTrailingAsciiWhitespace(command.help), "\n");
  if (!command.flags.empty()) help += "\nFlags:\n";
  for (const std::string& flag : command.flags) help += FlagHelp(flag);
  return help;
}

std::string ProgramHelp(const std::string& program,
                        std::span<const Command> commands) {
  std::string help =
      absl::StrCat("Usage: ", program, " COMMAND [FLAGS]\n\nCommands:\n");
  for (const Command& command : commands) {
    help += Definition(Synopsis(command), FirstSentence(command.help));
  }
  return absl::StrCat(
      help, "\n`", program,
      " COMMAND --help` gives a command's flags and examples.\n`", program,
      " --version` names this build.\n");
}

}  // namespace fsl
