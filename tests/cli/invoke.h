#ifndef TESTS_CLI_INVOKE_H_
#define TESTS_CLI_INVOKE_H_

#include <ostream>
#include <string>
#include <vector>

#include "gflags/gflags.h"
#include "gtest/gtest.h"
#include "tools/cli/program.h"

namespace fsl {

struct Invocation {
  int status;
  std::string out, err;
};

inline void PrintTo(const Invocation& run, std::ostream* out) {
  *out << "status " << run.status << "\nout: " << run.out
       << "\nerr: " << run.err;
}

// Runs a program named "fsl" in this process, and then restores the flags.
inline Invocation Invoke(const std::vector<Command>& commands,
                         std::vector<std::string> line) {
  const gflags::FlagSaver saver;
  static char program[] = "bin/fsl";
  std::vector<char*> argv = {program};
  for (std::string& word : line) argv.push_back(word.data());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int status =
      RunProgram(static_cast<int>(argv.size()), argv.data(), commands, "fsl 1");
  return {status, testing::internal::GetCapturedStdout(),
          testing::internal::GetCapturedStderr()};
}

}  // namespace fsl

#endif  // TESTS_CLI_INVOKE_H_
