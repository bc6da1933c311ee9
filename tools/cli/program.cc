#include "tools/cli/program.h"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <ostream>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fsl/base/log.h"
#include "fsl/base/status.h"
#include "glog/logging.h"
#include "tools/cli/arguments.h"
#include "tools/cli/help.h"

namespace fsl {
namespace {

void WriteLogPrefix(std::ostream& out, const google::LogMessage& message,
                    void* /*data*/) {
  const google::LogMessageTime& time = message.time();
  out << absl::StrFormat("%02d:%02d:%02d", time.hour(), time.min(), time.sec());
  if (message.severity() != google::GLOG_INFO) {
    out << ' '
        << absl::AsciiStrToLower(google::GetLogSeverityName(message.severity()))
        << ':';
  }
}

void StartLogging(const char* program) {
  FLAGS_logtostderr = true;
  logger = [](const std::string& message, bool is_warning) {
    LOG_IF(WARNING, is_warning) << message;
    LOG_IF(INFO, !is_warning) << message;
  };
  if (google::IsGoogleLoggingInitialized()) return;
  google::InitGoogleLogging(program);
  google::InstallPrefixFormatter(WriteLogPrefix);
}

absl::Status EnterWorkingDirectory() {
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code error;
  if (folder != nullptr) std::filesystem::current_path(folder, error);
  if (!error) return absl::OkStatus();
  return InputError("cannot enter $BUILD_WORKING_DIRECTORY, ", folder, ": ",
                    error.message());
}

absl::Status CheckArgumentCount(const Command& command,
                                std::span<const std::string> given) {
  const int count = command.argument_count;
  if (std::cmp_equal(given.size(), count)) return absl::OkStatus();
  if (std::cmp_less(given.size(), count)) {
    return InputError("an argument is missing");
  }
  if (command.takes_more) return absl::OkStatus();
  return InputError("unexpected argument '", given[count], "'");
}

absl::Status RunCommand(const std::string& program, const Command& command,
                        const Arguments& arguments,
                        std::span<const std::string> positional) {
  if (arguments.help) {
    std::cout << CommandHelp(program, command);
    return absl::OkStatus();
  }
  absl::Status usage = SetFlags(arguments.flags, command.flags);
  usage.Update(CheckArgumentCount(command, positional));
  if (!usage.ok()) {
    return InputError(usage.message(), "\n", Usage(program, command),
                      "\nAdd --help for more.");
  }
  FSL_RETURN_IF_ERROR(EnterWorkingDirectory());
  return command.run(positional);
}

absl::Status Dispatch(const std::string& program,
                      const std::vector<Command>& commands,
                      const Arguments& arguments) {
  const std::span<const std::string> words = arguments.words;
  std::vector<Command> group;  // whose names the words begin, such as "data"
  for (const Command& command : commands) {
    const std::vector<std::string> name =
        absl::StrSplit(command.name, ' ', absl::SkipEmpty());
    const auto [name_end, words_end] = std::ranges::mismatch(name, words);
    if (name_end == name.end()) {
      return RunCommand(program, command, arguments, {words_end, words.end()});
    }
    if (words_end == words.end()) group.push_back(command);
  }
  if (group.empty()) {
    return InputError("unknown command '", absl::StrJoin(words, " "), "'\n",
                      ProgramHelp(program, commands));
  }
  if (!arguments.help) {
    return InputError("name a command\n", ProgramHelp(program, group));
  }
  std::cout << ProgramHelp(program, group);
  return absl::OkStatus();
}

}  // namespace

absl::Status Print(const absl::StatusOr<std::string>& text) {
  if (text.ok()) std::cout << *text;
  return text.status();
}

int RunProgram(int argc, char** argv, const std::vector<Command>& commands,
               const std::string& version) {
  const std::string program = std::filesystem::path(argv[0]).filename();
  StartLogging(argv[0]);
  absl::Status status;
  try {
    const std::vector<std::string> line(argv + 1, argv + argc);
    const Arguments arguments = SplitArguments(line);
    if (arguments.version) {
      std::cout << version << '\n';
    } else {
      status = Dispatch(program, commands, arguments);
    }
  } catch (const std::exception& error) {
    status = absl::InternalError(error.what());
  } catch (...) {
    status = absl::InternalError("an exception of unknown type");
  }
  if (!std::cout.flush()) {
    status.Update(absl::InternalError("cannot write to standard output"));
  }
  if (!status.ok()) {
    std::cerr << program << ": "
              << absl::StripTrailingAsciiWhitespace(status.message()) << '\n';
  }
  return ExitStatus(status);
}

}  // namespace fsl
