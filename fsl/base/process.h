// Other programs.

#ifndef FSL_BASE_PROCESS_H_
#define FSL_BASE_PROCESS_H_

#include <memory>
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

// A program that runs beside this one, without its standard output. It is asked
// to stop, and awaited, when the object goes.
class Helper {
 public:
  static absl::StatusOr<std::unique_ptr<Helper>> Start(
      std::vector<std::string> command);

  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper();

 private:
  explicit Helper(int id) : id_(id) {}

  int id_;
};

// One word of Bash, on one line, that stands for `text`.
std::string ShellWord(std::string_view text);

}  // namespace fsl

#endif  // FSL_BASE_PROCESS_H_
