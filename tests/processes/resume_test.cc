// Training that is killed, crowded, locked out or short of space.

#include <poll.h>
#include <sys/inotify.h>

#include <fstream>

#include "absl/strings/match.h"
#include "fsl/base/random.h"
#include "fsl/tracking/lease.h"
#include "fsl/tracking/store.h"
#include "tests/processes/process.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Sees each file that a process creates or closes in the given folders: in a
// save, in a write to the database, or in taking a lease.
class Watch {
 public:
  explicit Watch(const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
      fs::create_directories(folder);
      inotify_add_watch(events_, folder.c_str(), IN_CREATE | IN_CLOSE_WRITE);
    }
  }
  ~Watch() { close(events_); }

  // False if the process ends first.
  bool Await(int64_t count, const Process& process) const {
    while (count > 0) {
      pollfd ready = {events_, POLLIN, 0};
      if (poll(&ready, 1, 20) <= 0) {
        if (process.IsAlive()) continue;
        return false;
      }
      alignas(inotify_event) char buffer[4096];
      const ssize_t size = read(events_, buffer, sizeof buffer);
      for (ssize_t at = 0; at < size; --count)
        at += sizeof(inotify_event) +
              reinterpret_cast<inotify_event*>(buffer + at)->len;
    }
    return true;
  }

 private:
  int events_ = inotify_init1(IN_CLOEXEC);
};

class ResumeTest : public testing::Test {
 protected:
  Process Start(
      const fs::path& database, const std::function<void()>& prepare = [] {}) {
    return {{"tools/fsl", "train", "experiments/examples/llc.textproto",
             std::string("--set=") + kBrief, "--threads=1", "--save_every=0",
             "--db=" + database.string()},
            folder_ / absl::StrCat("log", ++logs_),
            prepare};
  }
  // Stops or kills it after that many events, and gives its status.
  int Break(int64_t events, int signal) {
    const Watch watch({database_.parent_path(), store_.folder});
    const Process process = Start(database_);
    // Twice, as `timeout` does.
    if (watch.Await(events, process)) {
      process.Signal(signal);
      usleep(1000);
      process.Signal(signal);
    }
    return process.Wait();
  }
  // No file can grow past 150 kB: the database fits, and no saved state does.
  Process StartShortOfSpace(sighandler_t on_overflow) {
    return Start(database_, [&] {
      const rlimit size = {150'000, 150'000}, no_core = {0, 0};
      setrlimit(RLIMIT_FSIZE, &size);
      setrlimit(RLIMIT_CORE, &no_core);
      std::signal(SIGXFSZ, on_overflow);
    });
  }
  std::vector<fs::path> Stored(const std::string& extension) {
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(store_.folder)) {
      if (file.extension() == extension) files.push_back(file);
    }
    return files;
  }
  void ExpectToEndAsIfUnbroken() {
    const Process last = Start(database_);
    ASSERT_EQ(last.Wait(), 0) << last.Log();
    static const std::string kUnbroken = [&] {
      EXPECT_EQ(Start(folder_ / "unbroken/fsl.db").Wait(), 0);
      return Results(folder_ / "unbroken/fsl.db");
    }();
    EXPECT_EQ(Results(database_), kUnbroken);
    EXPECT_EQ(Sql(database_, "PRAGMA integrity_check"), "ok");
    EXPECT_THAT(Stored(".partial"), testing::IsEmpty());
  }

  const fs::path folder_ = FreshFolder();
  const fs::path database_ = folder_ / "broken/fsl.db";
  const Store store_ = Store::Beside(database_);
  int logs_ = 0;
};

TEST_F(ResumeTest, KilledAtSeededPointsItEndsWithTheSameBits) {
  RandomStream random{RandomKey(4)};
  int breaks = 0;
  for (int status = -1; status != 0 && breaks < 60; ++breaks) {
    constexpr int kSignals[] = {SIGKILL, SIGTERM, SIGKILL, SIGINT};
    const int signal = kSignals[breaks % 4];
    status = Break(1 + random.Below(30), signal);
    EXPECT_THAT(status, testing::AnyOf(0, signal == SIGKILL ? -SIGKILL : 75));
  }
  ExpectToEndAsIfUnbroken();
  EXPECT_EQ(Sql(database_,
                "SELECT DISTINCT stage FROM attempts JOIN runs ON id = run_id "
                "WHERE resumed_step > 0 AND stage != 'eval' ORDER BY 1"),
            "pretrain\ntrain");
}

TEST_F(ResumeTest, KilledInTheMiddleOfASaveItIsStaleAndGoesOn) {
  ASSERT_EQ(Break(20, SIGKILL), -SIGKILL);
  const Process runs({"tools/fsl", "runs", "--db=" + database_.string()},
                     folder_ / "runs");
  EXPECT_EQ(runs.Wait(), 0);
  EXPECT_THAT(runs.Log(), HasSubstr("| stale "));

  ASSERT_EQ(StartShortOfSpace(SIG_DFL).Wait(), -SIGXFSZ);
  ASSERT_THAT(Stored(".partial"), testing::SizeIs(1));
  ExpectToEndAsIfUnbroken();
}

TEST_F(ResumeTest, AFullDiskOrACorruptCheckpointDamagesNothing) {
  ASSERT_EQ(Break(20, SIGTERM), 75);
  const fs::path saved = Stored(".resume").at(0);
  const std::string state = Content(saved), results = Results(database_);
  const Process full = StartShortOfSpace(SIG_IGN);
  EXPECT_EQ(full.Wait(), 2);
  EXPECT_THAT(full.Log(), HasSubstr("Free some space"));
  EXPECT_TRUE(Content(saved) == state);

  std::fstream(saved).seekp(1000) << "damage";
  const Process corrupt = Start(database_);
  EXPECT_EQ(corrupt.Wait(), 2);
  EXPECT_THAT(corrupt.Log(), HasSubstr(saved.string() + " is damaged"));
  EXPECT_EQ(Results(database_), results);
  fs::remove(saved);
  ExpectToEndAsIfUnbroken();
}

TEST_F(ResumeTest, ProcessesThatWantTheSameRunsDoEachOnce) {
  for (const Process& process :
       {Start(database_), Start(database_), Start(database_)}) {
    EXPECT_EQ(process.Wait(), 0) << process.Log();
  }
  EXPECT_EQ(Sql(database_, "SELECT count(*) FROM attempts"), "3");
  ExpectToEndAsIfUnbroken();
}

TEST_F(ResumeTest, SeveralDevicesShareATableAndChangeNoResult) {
  const auto run = [&](const fs::path& database, const std::string& devices) {
    const Process process(
        {"tools/fsl", "run", "llc_table6", std::string("--set=") + kBrief,
         "--seeds=0,1,2", "--threads=1", "--device=" + devices,
         "--db=" + database.string()},
        folder_ / devices);
    EXPECT_EQ(process.Wait(), 0) << process.Log();
    return Results(database) + Sql(database, "SELECT count(*) FROM attempts") +
           Sql(database, "SELECT count(*) FROM cells WHERE status = 'done'");
  };
  EXPECT_EQ(run(database_, "cpu,cpu"), run(folder_ / "alone/fsl.db", "cpu"));
}

TEST_F(ResumeTest, PassesOverACellThatAnotherProcessHas) {
  const auto run = [&](const fs::path& database) {
    return Process(
        {"tools/fsl", "run", "table1_mini", "--only=^ProtoNet /",
         std::string("--set=") + kBrief, "--db=" + database.string()},
        folder_ / absl::StrCat("log", ++logs_));
  };
  const fs::path first = folder_ / "first/fsl.db";
  ASSERT_EQ(run(first).Wait(), 0);
  fs::create_directories(store_.folder);
  auto lease = Lease::Take(store_.LeaseOf(
      Sql(first, "SELECT train_id FROM cells WHERE column_label = '1-shot'")));
  const Process process = run(database_);
  while (process.IsAlive() && !absl::StrContains(process.Log(), "waiting"))
    usleep(50'000);
  EXPECT_THAT(process.Log(), HasSubstr("5-shot, eval"));
  EXPECT_THAT(process.Log(), testing::Not(HasSubstr("1-shot, train")));
  lease->reset();
  EXPECT_EQ(process.Wait(), 0);
  EXPECT_EQ(Results(database_), Results(first));
}

TEST_F(ResumeTest, OutlastsAHeldLock) {
  const Watch watch({database_.parent_path(), store_.folder});
  const Process process = Start(database_);
  ASSERT_TRUE(watch.Await(20, process));
  Database other = Database::Open(database_, Database::Access::kWrite).value();
  EXPECT_OK(other.Script("BEGIN EXCLUSIVE"));
  while (process.IsAlive() && !absl::StrContains(process.Log(), "is locked"))
    usleep(100'000);
  EXPECT_OK(other.Script("COMMIT"));
  EXPECT_EQ(process.Wait(), 0);
  EXPECT_THAT(process.Log(), HasSubstr("fsl.db is locked by another program"));
  ExpectToEndAsIfUnbroken();
}

}  // namespace
}  // namespace fsl
