// A fixture with an empty folder, and a matcher for refusals.

#ifndef TESTS_PACKS_SCRATCH_H_
#define TESTS_PACKS_SCRATCH_H_

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace fsl {

class ScratchTest : public testing::Test {
 protected:
  ScratchTest() {
    std::filesystem::remove_all(root_);
    std::filesystem::create_directories(root_);
  }

  std::filesystem::path Path(const std::string& name) const {
    return root_ / name;
  }

  std::filesystem::path Write(const std::string& name,
                              std::string_view content) const {
    std::filesystem::create_directories(Path(name).parent_path());
    std::ofstream(Path(name), std::ios::binary) << content;
    return Path(name);
  }

 private:
  std::filesystem::path root_ = testing::TempDir() + "scratch";
};

// Matches a StatusOr whose error message contains `text`.
MATCHER_P(FailsWith, text, "") {
  *result_listener << arg.status();
  return !arg.ok() && arg.status().message().find(text) != std::string::npos;
}

}  // namespace fsl

#endif  // TESTS_PACKS_SCRATCH_H_
