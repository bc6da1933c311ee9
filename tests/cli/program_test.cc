#include "tools/cli/program.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "gflags/gflags.h"
#include "glog/logging.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/cli/invoke.h"
#include "tests/tracking/example.h"

DEFINE_int32(copy_count, 1, "How many copies.");
DEFINE_bool(loud, false, "Shout.");

namespace fsl {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::span<const std::string>;

absl::Status Echo(Words words) {
  std::cout << words[0] << ' ' << FLAGS_copy_count << ' ' << FLAGS_loud;
  return absl::OkStatus();
}

absl::Status Where(Words /*words*/) {
  std::cout << DatabasePath().string() << ' ' << DataDir().string();
  return absl::OkStatus();
}

Invocation Fsl(std::vector<std::string> line) {
  return Invoke({{"text echo",
                  "WORD",
                  "Echoes. Try it.",
                  {"copy_count", "loud"},
                  1,
                  Echo},
                 {"where", "", "Prints paths.", {"db", "data_dir"}, 0, Where}},
                std::move(line));
}

Invocation Only(decltype(Command::run) run) {
  return Invoke({{"", "", "Runs.", {}, 0, std::move(run)}}, {});
}

TEST(ProgramTest, TakesFlagsInAnyFormAndPlace) {
  EXPECT_THAT(Fsl({"--copy_count", "-3", "text", "echo", "--loud", "a"}),
              FieldsAre(0, "a -3 1", ""));
  EXPECT_THAT(Fsl({"text", "echo", "-copy-count=2", "--loud", "--noloud", "--",
                   "--help"}),
              FieldsAre(0, "--help 2 0", ""));
}

TEST(ProgramTest, WrongUsageIsStatus2) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{}, "name a command"},
      {{"text"}, "text echo WORD"},
      {{"text", "ecko"}, "unknown command 'text ecko'"},
      {{"text", "echo"}, "an argument is missing"},
      {{"where", "x"}, "unexpected argument 'x'"},
      {{"where", "--nope"}, "unknown flag --nope"},
      {{"where", "--loud"}, "this command takes --db, --data_dir"},
      {{"where", "--flagfile=x"}, "unknown flag --flagfile"},
      {{"where", "--db"}, "--db needs a value"},
      {{"where", "--db", "--data_dir=x"}, "--db needs a value"},
      {{"where", "--db="}, "'' is not a value for --db"},
      {{"text", "echo", "a", "--copy_count=2x"}, "'2x' is not a value"}};
  for (const auto& [line, message] : cases) {
    EXPECT_THAT(Fsl(line), FieldsAre(2, "", HasSubstr(message)));
  }
}

TEST(ProgramTest, HelpListsCommandsOrOneCommandsFlags) {
  EXPECT_THAT(Fsl({"--help"}),
              FieldsAre(0,
                        AllOf(HasSubstr("text echo WORD"), HasSubstr("where"),
                              HasSubstr("Echoes."), Not(HasSubstr("Try it"))),
                        ""));
  EXPECT_THAT(Fsl({"text", "echo", "--help"}),
              FieldsAre(0, R"(Usage: fsl text echo WORD [FLAGS]

Echoes. Try it.

Flags:
  --copy_count=NUMBER (default: 1)
      How many copies.
  --loud
      Shout.
)",
                        ""));
}

TEST(ProgramTest, VersionRunsNoCommand) {
  EXPECT_THAT(Fsl({"--version"}), FieldsAre(0, "fsl 1\n", ""));
  EXPECT_THAT(Fsl({"text", "echo", "a", "--version"}),
              FieldsAre(0, "fsl 1\n", ""));
}

TEST(ProgramTest, ReportsHowTheCommandEnded) {
  EXPECT_THAT(Only([](Words) { return absl::AbortedError("diverged"); }),
              FieldsAre(1, "", "fsl: diverged\n"));
  EXPECT_THAT(Only([](Words) { return absl::CancelledError("stopped"); }),
              FieldsAre(75, "", "fsl: stopped\n"));
  EXPECT_THAT(
      Only([](Words) -> absl::Status { throw std::runtime_error("shape"); }),
      FieldsAre(1, "", "fsl: shape\n"));
}

TEST(ProgramTest, LogsToStandardError) {
  const auto log = [](Words) {
    LOG(INFO) << "step 1";
    return absl::OkStatus();
  };
  EXPECT_THAT(Only(log),
              FieldsAre(0, "", testing::MatchesRegex("[0-9:]{8} step 1\n")));
}

class PathsTest : public testing::Test {
 protected:
  void SetUp() override {
    unsetenv("BUILD_WORKSPACE_DIRECTORY");
    unsetenv("BUILD_WORKING_DIRECTORY");
    setenv("FSL_DATA_DIR", "/data", 1);
    fs::create_directories(root_ + "/checkout/fsl/run");
    std::ofstream(root_ + "/checkout/fsl/run/BUILD") << "";
  }
  void TearDown() override {
    unsetenv("BUILD_WORKING_DIRECTORY");
    fs::current_path(start_);
  }

  const fs::path start_ = fs::current_path();
  const std::string root_ = FreshFolder();
};

TEST_F(PathsTest, TheDatabaseIsInTheCheckoutOrElseHere) {
  fs::current_path(root_ + "/checkout/fsl/run");
  EXPECT_EQ(Fsl({"where"}).out, root_ + "/checkout/results/fsl.db /data");

  fs::create_directories(root_ + "/execroot/bin");
  fs::create_directory_symlink("../checkout/fsl", root_ + "/execroot/fsl");
  fs::current_path(root_ + "/execroot/bin");
  EXPECT_EQ(Fsl({"where"}).out, root_ + "/checkout/results/fsl.db /data");

  // Beside a clone that is called fsl.
  fs::create_directories(root_ + "/home/trial");
  fs::create_directory_symlink("../checkout", root_ + "/home/fsl");
  std::ofstream(root_ + "/checkout/BUILD").flush();
  fs::current_path(root_ + "/home/trial");
  EXPECT_EQ(Fsl({"where"}).out, root_ + "/home/trial/results/fsl.db /data");

  fs::current_path(fs::temp_directory_path());
  EXPECT_EQ(Fsl({"where"}).out,
            fs::current_path().string() + "/results/fsl.db /data");
}

TEST_F(PathsTest, UnderBazelRunPathsAreTheUsers) {
  setenv("BUILD_WORKSPACE_DIRECTORY", "/workspace", 1);
  setenv("BUILD_WORKING_DIRECTORY", root_.c_str(), 1);
  EXPECT_EQ(Fsl({"where"}).out, "/workspace/results/fsl.db /data");
  EXPECT_EQ(Fsl({"where", "--db=a.db", "--data_dir=d"}).out,
            root_ + "/a.db " + root_ + "/d");
}

TEST_F(PathsTest, DataIsInTheCacheFolderByDefault) {
  unsetenv("FSL_DATA_DIR");
  setenv("XDG_CACHE_HOME", "/cache", 1);
  EXPECT_EQ(DataDir(), "/cache/fsl/data");
  unsetenv("XDG_CACHE_HOME");
  setenv("HOME", "/user", 1);
  EXPECT_EQ(DataDir(), "/user/.cache/fsl/data");
}

}  // namespace
}  // namespace fsl
