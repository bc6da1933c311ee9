// The sole right to work on something, among processes on any machines that
// share a file system.
//
// A lease is a folder with one file, which is named after its owner. A process
// takes it by renaming a folder of its own into place, which succeeds only
// while the place is empty. It evicts a dead owner by deleting that owner's
// file, so it can never evict a later one.
//
// On the owner's machine, a lock on the file tells at once whether it is alive.
// Other machines cannot count on locks, and go by the file's time, which the
// owner keeps fresh.

#ifndef FSL_TRACKING_LEASE_H_
#define FSL_TRACKING_LEASE_H_

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "absl/status/statusor.h"

namespace fsl {

// How long another machine's owner may be silent.
inline constexpr std::chrono::seconds kLeaseTimeout{120};

class Lease {
 public:
  // kUnavailable if a live process has it.
  static absl::StatusOr<std::unique_ptr<Lease>> Take(
      const std::filesystem::path& place);
  // Such as "process 12 on node3", if one is alive. Writes nothing.
  static std::optional<std::string> Owner(const std::filesystem::path& place);

  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  // An error if this process was silent for so long that another took over.
  absl::Status Check() const;

 private:
  Lease(std::filesystem::path file, int descriptor);

  std::filesystem::path file_;
  int descriptor_;
  std::jthread heartbeat_;
};

}  // namespace fsl

#endif  // FSL_TRACKING_LEASE_H_
