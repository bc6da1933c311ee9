#include "fsl/tracking/lease.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kHeartbeat{10};

// Differs between machines, and between boots of one.
std::string Kernel() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

// KERNEL RANDOM PROCESS HOST.
std::string NewName() {
  std::array<char, 65> host{};
  gethostname(host.data(), host.size() - 1);
  return absl::StrCat(Kernel(), " ", std::random_device()(), " ", getpid(), " ",
                      host.data());
}

std::vector<fs::path> Files(const fs::path& place) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator at(place, error), end; at != end;
       at.increment(error)) {
    files.push_back(at->path());
  }
  return files;
}

std::optional<std::string> LiveOwner(const fs::path& file) {
  const std::vector<std::string> name =
      absl::StrSplit(file.filename().string(), absl::MaxSplits(' ', 3));
  if (name.size() != 4) return std::nullopt;
  // Opening also makes a network file system fetch the time anew.
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status = {};
  bool alive = stat(file.c_str(), &status) == 0 &&
               time(nullptr) - status.st_mtime < kLeaseTimeout.count();
  if (descriptor >= 0) {
    if (!name[0].empty() && name[0] == Kernel()) {
      alive = flock(descriptor, LOCK_SH | LOCK_NB) != 0 &&
              (errno == EWOULDBLOCK || alive);
    }
    close(descriptor);
  }
  if (!alive) return std::nullopt;
  return absl::StrCat("process ", name[2], " on ", name[3]);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Lease>> Lease::Take(const fs::path& place) {
  std::error_code error;
  for (const fs::path& file : Files(place)) {
    if (const auto owner = LiveOwner(file))
      return absl::UnavailableError(*owner + " has it");
    if (!error) fs::remove_all(file, error);
  }
  const std::string name = NewName();
  const fs::path own = place.parent_path() / name;
  if (!error) fs::create_directories(own, error);
  int descriptor = -1;
  if (!error) {
    descriptor = open((own / name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) error = {errno, std::generic_category()};
  }
  if (!error) {
    flock(descriptor, LOCK_EX | LOCK_NB);  // without locks, the time serves
    fs::rename(own, place, error);
    if (!error)
      return std::unique_ptr<Lease>(new Lease(place / name, descriptor));
    close(descriptor);
  }
  std::error_code ignored;
  fs::remove_all(own, ignored);
  if (error == std::errc::directory_not_empty ||
      error == std::errc::file_exists) {
    return absl::UnavailableError("another process was first");
  }
  return absl::FailedPreconditionError(
      absl::StrCat("Cannot write ", place.string(), ": ", error.message(),
                   ". Free some space or choose a folder that you can write."));
}

std::optional<std::string> Lease::Owner(const fs::path& place) {
  for (const fs::path& file : Files(place)) {
    if (auto owner = LiveOwner(file)) return owner;
  }
  return std::nullopt;
}

Lease::Lease(fs::path file, int descriptor)
    : file_(std::move(file)),
      descriptor_(descriptor),
      heartbeat_([descriptor](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any wake;
        while (!wake.wait_for(lock, stop, kHeartbeat,
                              [&] { return stop.stop_requested(); })) {
          futimens(descriptor, nullptr);
        }
      }) {}

Lease::~Lease() {
  heartbeat_ = {};
  close(descriptor_);
  unlink(file_.c_str());
  rmdir(file_.parent_path().c_str());
}

absl::Status Lease::Check() const {
  std::error_code error;
  if (fs::exists(file_, error)) return absl::OkStatus();
  return absl::CancelledError(absl::StrCat(
      file_.parent_path().string(),
      ": this process has lost its lease, as another took the run over or the "
      "folder was deleted. The same command goes on from here."));
}

}  // namespace fsl
