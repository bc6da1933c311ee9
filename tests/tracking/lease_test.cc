#include "fsl/tracking/lease.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "fsl/tracking/store.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;

class LeaseTest : public testing::Test {
 protected:
  const Store store_{FreshFolder()};
  const fs::path place_ = store_.LeaseOf("aa01");
};

TEST_F(LeaseTest, RefusesASecondOwnerUntilTheFirstLetsGo) {
  auto first = Lease::Take(place_).value();
  EXPECT_THAT(Lease::Take(place_).status(),
              IsError(kUnavailable, absl::StrCat("process ", getpid())));
  EXPECT_EQ(store_.Status("aa01", "running"), "running");
  first.reset();
  EXPECT_TRUE(fs::is_empty(place_.parent_path()));
  EXPECT_OK(Lease::Take(place_).status());
}

TEST_F(LeaseTest, AKilledOwnerIsStaleAtOnce) {
  const auto die = [&] {
    const auto lease = Lease::Take(place_);
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die(), testing::KilledBySignal(SIGKILL), "");
  ASSERT_FALSE(fs::is_empty(place_));
  EXPECT_EQ(store_.Status("aa01", "running"), "stale");
  EXPECT_EQ(store_.Status("aa01", "done"), "done");
  EXPECT_OK(Lease::Take(place_).status());
}

TEST_F(LeaseTest, AnotherMachinesOwnerLastsUntilItFallsSilent) {
  // The file of a live lease, as a machine with another kernel would see it.
  const auto remote = Lease::Take(place_).value();
  EXPECT_OK(remote->Check());
  const fs::path file = place_ / "other-kernel 1 12 node3";
  fs::rename(fs::directory_iterator(place_)->path(), file);
  EXPECT_THAT(Lease::Take(place_).status(),
              IsError(kUnavailable, "process 12 on node3"));

  fs::last_write_time(file, fs::last_write_time(file) - 2 * kLeaseTimeout);
  EXPECT_EQ(Lease::Owner(place_), std::nullopt);
  const auto heir = Lease::Take(place_).value();
  EXPECT_OK(heir->Check());
  EXPECT_THAT(remote->Check(), IsError(kCancelled, "lost its lease"));
}

TEST_F(LeaseTest, ProcessesThatRaceAndDieNeverOverlap) {
  const fs::path inside = store_.folder / "inside";
  const auto work = [&] {
    for (int round = 0;; usleep(500)) {
      const auto lease = Lease::Take(place_);
      if (absl::IsUnavailable(lease.status())) continue;
      if (!lease.ok() || mkdir(inside.c_str(), 0777) != 0) std::_Exit(1);
      usleep(500);
      if (!(*lease)->Check().ok() || rmdir(inside.c_str()) != 0) std::_Exit(1);
      if (++round == 3) std::_Exit(0);  // without letting go
    }
  };
  for (int i = 0; i < 32; ++i) {
    if (fork() == 0) work();
  }
  for (int i = 0; i < 32; ++i) {
    int status = -1;
    wait(&status);
    EXPECT_EQ(status, 0);
  }
}

}  // namespace
}  // namespace fsl
