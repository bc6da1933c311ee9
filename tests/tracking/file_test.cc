// The database as a file: versions, damage, crashes and concurrent use.

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "fsl/tracking/database.h"
#include "fsl/tracking/tracker.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;

class FileTest : public testing::Test {
 protected:
  void Create() {
    Tracker tracker = Tracker::Open(file_).value();
    WriteExample(tracker);
  }
  Database Connect() {
    return Database::Open(file_, Database::Access::kWrite).value();
  }
  auto FileCount() {
    return std::distance(fs::directory_iterator(folder_), {});
  }

  void ExpectRefused(absl::StatusCode code, const std::string& words) {
    const std::string before = Content(file_);
    for (const auto open : {Tracker::Open, Tracker::OpenReadOnly}) {
      EXPECT_THAT(open(file_).status(), IsError(code, words));
      EXPECT_THAT(open(file_).status(), IsError(code, file_.string()));
    }
    EXPECT_EQ(Content(file_), before);
    EXPECT_EQ(FileCount(), 1);
  }

  const fs::path folder_ = FreshFolder();
  const fs::path file_ = folder_ / "fsl.db";
};

// versionN.db holds WriteExample's records under that version of the schema.
// Never rewrite one: it stands for the files that users already have.
class VersionTest : public FileTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override { std::ofstream(file_) << sample_; }

  const std::string sample_ =
      Content(absl::StrCat("tests/tracking/version", GetParam(), ".db"));
};
INSTANTIATE_TEST_SUITE_P(, VersionTest, testing::Values(1, 2, 3, 4));

TEST_P(VersionTest, IsReadAndMergedWithoutAChange) {
  const std::string sql = "SELECT * FROM cell_results ORDER BY metric";
  const std::string read = Ask(Tracker::OpenReadOnly(file_).value(), sql);
  EXPECT_THAT(read, testing::StartsWith("table1|LLC|1-shot|small||mini|f1|1|"
                                        "accuracy|percent|1|50|NULL|4|68.25|"));
  Tracker merged = Tracker::Open(folder_ / "merged.db").value();
  EXPECT_EQ(merged.Merge(file_).value().runs, 3);
  EXPECT_EQ(Ask(merged, sql), read);
  EXPECT_TRUE(Content(file_) == sample_);
}

TEST_P(VersionTest, IsExtended) {
  Tracker old = Tracker::Open(file_).value();
  EXPECT_EQ(
      Ask(old, "SELECT row_label, mean, published FROM results ORDER BY 2"),
      "LLC|50|68.25\nLLC|80|NULL");
  EXPECT_EQ(old.ResolveRun("bb").value().provenance.commit, "c0ffee");
  EXPECT_EQ(old.LoadTable("table1").value().row(0).label(), "Old");
  EXPECT_THAT(
      old.RunArrays("bb03").value()["example"],
      testing::FieldsAre(std::vector<int64_t>{1, 2}, std::vector{0.5, -3.0}));
  WriteExample(old);

  const std::string sql = "SELECT sql FROM sqlite_master ORDER BY name";
  EXPECT_EQ(Ask(old, sql), Ask(Tracker::Open(folder_ / "new.db").value(), sql))
      << "A change of schema needs a new version and an upgrade.";
}

TEST_F(FileTest, AnUpgradeMarksPretrainedAndOurControls) {
  std::ofstream(file_) << Content("tests/tracking/version1.db");
  EXPECT_OK(Connect().Script(R"sql(
    INSERT INTO departures VALUES ('aa01', 9, 'Unless fsl trained the given weights, ...');
    UPDATE experiments SET definition = definition || 'claim {
      source: "Our control" } claim {
      source: "Table 1" }')sql"));
  const Tracker old = Tracker::Open(file_).value();
  EXPECT_EQ(Ask(old, "SELECT DISTINCT may_have_seen_test_classes FROM results"),
            "1");
  const Table table = old.LoadTable("table1").value();
  EXPECT_TRUE(table.claim(0).control());
  EXPECT_FALSE(table.claim(1).control());
}

// Makes this process's file systems refuse POSIX locks, as Lustre may.
void RefuseLocks() {
  sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, F_SETLK, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program = {std::size(rules), rules};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

TEST_F(FileTest, WithoutLocksOnlyARunsOwnFileOpens) {
  const fs::path own = folder_ / "0123456789abcdef.db";
  const auto write = [&] {
    RefuseLocks();
    Tracker tracker = Tracker::Open(own).value();
    WriteExample(tracker);
    std::cerr << Tracker::Open(file_).status();
    std::_Exit(0);
  };
  EXPECT_EXIT(write(), testing::ExitedWithCode(0),
              "fsl.db: .*no POSIX locks.*--db");
  EXPECT_EQ(
      Ask(Tracker::OpenReadOnly(own).value(), "SELECT count(*) FROM runs"),
      "3");
}

TEST_F(FileTest, OnlyAWriterCreatesAnything) {
  const fs::path deep = folder_ / "a/b/fsl.db";
  EXPECT_THAT(Tracker::OpenReadOnly(deep).status(),
              IsError(kNotFound, deep.string()));
  EXPECT_EQ(FileCount(), 0);
  EXPECT_OK(Tracker::Open(deep).status());
  EXPECT_THAT(Tracker::OpenReadOnly(deep).value().BeginRun(ExampleRun("a"), 0),
              IsError(kPermissionDenied, "readonly"));
  EXPECT_THAT(Tracker::Open(folder_).status(),
              IsError(kInvalidArgument, "not a file"));
  EXPECT_THAT(Tracker::Open(deep / "fsl.db").status(),
              IsError(kInvalidArgument, "cannot create its folder"));
}

TEST_F(FileTest, RefusesText) {
  std::ofstream(file_) << "notes that took a year";
  ExpectRefused(kInvalidArgument, "not a database");
  std::ofstream(file_) << "x";
  ExpectRefused(kInvalidArgument, "not an fsl database");
}

TEST_F(FileTest, RefusesAnotherProgramsDatabase) {
  EXPECT_OK(Connect().Script("CREATE TABLE runs (x); PRAGMA user_version = 1"));
  ExpectRefused(kInvalidArgument, "not an fsl database");
}

TEST_F(FileTest, RefusesANewerVersion) {
  Create();
  EXPECT_OK(Connect().Script("PRAGMA user_version = 1000"));
  ExpectRefused(kInvalidArgument, "update fsl");
}

TEST_F(FileTest, RefusesATruncatedFile) {
  Create();
  fs::resize_file(file_, fs::file_size(file_) / 2);
  ExpectRefused(kDataLoss, "restore a copy");
}

TEST_F(FileTest, IsOneFileThatOpensInAReadOnlyFolder) {
  Create();
  fs::permissions(file_, fs::perms::owner_read);
  fs::permissions(folder_, fs::perms::owner_write, fs::perm_options::remove);
  const Tracker tracker = Tracker::OpenReadOnly(file_).value();
  EXPECT_EQ(Ask(tracker, "SELECT count(*) FROM runs"), "3");
  EXPECT_EQ(FileCount(), 1);  // permissions do not hold root back
  fs::permissions(folder_, fs::perms::owner_write, fs::perm_options::add);
}

TEST_F(FileTest, AReaderRecoversFromAWriterThatDied) {
  Create();
  const std::string before = Content(file_);
  const auto die_while_writing = [&] {
    Database database = Connect();
    database
        .Script(
            "PRAGMA cache_size = 1; BEGIN; "
            "UPDATE runs SET config = hex(zeroblob(100000))")
        .IgnoreError();
    std::_Exit(0);
  };
  EXPECT_EXIT(die_while_writing(), testing::ExitedWithCode(0), "");
  ASSERT_NE(Content(file_), before);
  EXPECT_EQ(Tracker::OpenReadOnly(file_).value().ResolveRun("b").value().config,
            ExampleRun("").config);
}

TEST_F(FileTest, ABriefWriterGivesUpOnAReadersLockAndLosesNothing) {
  Create();
  Tracker tracker = Tracker::Open(file_).value();
  Database reader = Connect();
  EXPECT_OK(reader.Script("BEGIN; SELECT * FROM runs"));
  const std::vector<StepMetric> point = {{4, "loss/total", 1}};
  EXPECT_THAT(tracker.LogSteps("aa02", point, Database::Patience::kBrief),
              IsError(kUnavailable, "locked"));
  EXPECT_OK(reader.Script("COMMIT"));
  EXPECT_EQ(tracker.LastStep("aa02").value(), 3);
  EXPECT_OK(tracker.LogSteps("aa02", point, Database::Patience::kBrief));
  EXPECT_EQ(tracker.LastStep("aa02").value(), 4);
}

TEST_F(FileTest, AFullDiskUndoesTheWrite) {
  Create();
  const std::string before = Content(file_);
  const auto write_too_much = [&] {
    const rlimit size = {before.size(), before.size()};
    setrlimit(RLIMIT_FSIZE, &size);
    std::signal(SIGXFSZ, SIG_IGN);
    const absl::Status status = Tracker::Open(file_)->EndRun(
        "bb03", Accuracies(std::vector<double>(10'000)));
    std::_Exit(testing::Value(status, IsError(kResourceExhausted, "free space"))
                   ? 0
                   : 1);
  };
  EXPECT_EXIT(write_too_much(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(Content(file_), before);
}

TEST_F(FileTest, ASketchOfALongCurveKeepsItsShapeAndItsEnd) {
  Create();
  Tracker tracker = Tracker::Open(file_).value();
  std::vector<StepMetric> line;
  for (int step = 1; step <= 1003; ++step)
    line.push_back({step, "x", 2.0 * step});
  EXPECT_OK(tracker.LogSteps("aa01", line));
  const auto sketch = tracker.Sketch("aa01", "x", 10).value();
  ASSERT_EQ(sketch.size(), 10);
  EXPECT_THAT(sketch.back(), testing::FieldsAre(1003, "x", 984 + 1003));
  EXPECT_EQ(tracker.Sketch("aa02", "val/accuracy", 10).value().size(), 2);
}

TEST_F(FileTest, ProcessesThatCreateItTogetherLoseNoRows) {
  const auto record = [&](const std::string& id) {
    FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(file_));
    FSL_RETURN_IF_ERROR(tracker.BeginRun(ExampleRun(id), 0));
    FSL_RETURN_IF_ERROR(tracker.LogSteps(
        id, std::vector<StepMetric>{{1, "a", 1}, {2, "a", 1}}));
    return tracker.EndRun(id, Accuracies({1, 2, 3}));
  };
  int gate[2];
  ASSERT_EQ(pipe(gate), 0);
  std::vector<pid_t> children;
  for (int i = 0; i < 32; ++i) {
    children.push_back(fork());
    if (children.back() != 0) continue;
    close(gate[1]);
    char byte;
    const bool released = read(gate[0], &byte, 1) == 0;
    std::_Exit(released && record(std::to_string(i)).ok() ? 0 : 1);
  }
  close(gate[1]);
  close(gate[0]);
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(
      Ask(Tracker::OpenReadOnly(file_).value(),
          "SELECT count(*), (SELECT count(*) FROM step_metrics), (SELECT "
          "count(*) FROM episode_metrics) FROM runs WHERE status = 'done'"),
      "32|64|96");
}

}  // namespace
}  // namespace fsl
