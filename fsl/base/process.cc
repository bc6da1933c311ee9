#include "fsl/base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace fsl {
namespace {

absl::Status CannotRun(const std::string& program, int error) {
  return absl::NotFoundError(
      absl::StrCat("cannot run ", program, ": ", std::strerror(error)));
}

absl::StatusOr<pid_t> Spawn(std::vector<std::string>& command,
                            const posix_spawn_file_actions_t& files,
                            char* const* environment) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(),
                         [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &files, nullptr,
                                 words.data(), environment);
  if (error != 0) return CannotRun(command[0], error);
  return child;
}

}  // namespace

absl::StatusOr<std::string> RunProcess(std::vector<std::string> command,
                                       std::string_view input,
                                       char* const* environment) {
  // Unlike pipes, files in memory never make either side wait.
  const int in = memfd_create("in", MFD_CLOEXEC),
            out = memfd_create("out", MFD_CLOEXEC);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&files);
    close(in);
    close(out);
  };
  posix_spawn_file_actions_adddup2(&files, in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO);
  if (pwrite(in, input.data(), input.size(), 0) != std::ssize(input))
    return CannotRun(command[0], ENOMEM);
  const absl::StatusOr<pid_t> child =
      Spawn(command, files, environment == nullptr ? environ : environment);
  if (!child.ok()) return child.status();
  int status = 0;
  if (waitpid(*child, &status, 0) == *child && status == 0) {
    std::string output(lseek(out, 0, SEEK_END), '\0');
    if (pread(out, output.data(), output.size(), 0) == std::ssize(output))
      return output;
  }
  return absl::InternalError(command[0] + " failed");
}

absl::StatusOr<std::unique_ptr<Helper>> Helper::Start(
    std::vector<std::string> command) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&files);
  };
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY,
                                   0);
  const absl::StatusOr<pid_t> child = Spawn(command, files, environ);
  if (!child.ok()) return child.status();
  return std::unique_ptr<Helper>(new Helper(*child));
}

Helper::~Helper() {
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) ||
           std::string_view("_-+=/.,:").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain))
    return std::string(text);
  if (std::ranges::any_of(text, absl::ascii_iscntrl))
    return "$'" + absl::CEscape(text) + "'";
  return "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

}  // namespace fsl
