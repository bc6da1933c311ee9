// The real programs, as child processes.

#ifndef TESTS_PROCESSES_PROCESS_H_
#define TESTS_PROCESSES_PROCESS_H_

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tests/tracking/example.h"

namespace fsl {

// Under which any cell takes a moment.
inline constexpr char kBrief[] =
    "input { size: 16 } episode { queries: 2 } "
    "pretrain { epochs: 0.1 batch_size: 32 validation { times: 2 episodes: 1 } "
    "} "
    "train { steps: 12 validation { times: 3 episodes: 2 } } "
    "eval { episodes: 4 allow_collapse: true }";

class Process {
 public:
  // Both outputs go to `log`. `prepare` runs in the child.
  Process(
      std::vector<std::string> command, std::filesystem::path log,
      const std::function<void()>& prepare = [] {})
      : log_(std::move(log)), id_(fork()) {
    if (id_ != 0) return;
    const int out = open(log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    dup2(out, STDOUT_FILENO);
    dup2(out, STDERR_FILENO);
    prepare();
    std::vector<char*> words(command.size() + 1);
    for (size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
    execvp(words[0], words.data());
    std::_Exit(127);
  }

  void Signal(int signal) const { kill(id_, signal); }
  bool IsAlive() const {
    siginfo_t info = {};
    waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == 0;
  }
  // The exit status, or minus the signal that ended it.
  int Wait() const {
    int status = 0;
    waitpid(id_, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  std::string Log() const {
    return std::filesystem::exists(log_) ? Content(log_) : "";
  }

 private:
  std::filesystem::path log_;
  pid_t id_;
};

inline std::string Sql(const std::filesystem::path& database,
                       const std::string& sql) {
  return Ask(Tracker::OpenReadOnly(database).value(), sql);
}

// All that must not depend on how the work was divided or broken off.
inline std::string Results(const std::filesystem::path& database) {
  return Sql(
      database,
      "SELECT id, status, weights_hash, selected_step FROM runs UNION ALL "
      "SELECT run_id, metric, step, quote(value) FROM step_metrics UNION ALL "
      "SELECT run_id, metric, episode, quote(value) FROM episode_metrics "
      "ORDER BY 1, 2, 3");
}

}  // namespace fsl

#endif  // TESTS_PROCESSES_PROCESS_H_
