#include "fsl/run/workspace.h"

#include <thread>

#include "fsl/base/log.h"
#include "fsl/base/status.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kRetry{200};
constexpr int kQuietRetries = 5;

// What a process that was killed in the middle of a save left.
void RemoveHalfSaves(const Store& store, const std::string& id) {
  for (const fs::path& file : fs::directory_iterator(store.folder)) {
    if (file.extension() == ".partial" &&
        file.filename().string().starts_with(id))
      fs::remove(file);
  }
}

}  // namespace

absl::Status Workspace::CheckNotStopped() const {
  if (stop == nullptr || !*stop) return absl::OkStatus();
  return absl::CancelledError(
      "interrupted. The same command goes on from here.");
}

absl::StatusOr<std::unique_ptr<Lease>> Workspace::AwaitLease(
    const std::string& id, bool waits) const {
  const fs::path place = store().LeaseOf(id);
  for (int retries = 0;; ++retries) {
    std::error_code error;
    const bool had_owner = fs::exists(place, error);
    absl::StatusOr<std::unique_ptr<Lease>> lease = Lease::Take(place);
    if (lease.ok() && had_owner) RemoveHalfSaves(store(), id);
    if (!waits || !absl::IsUnavailable(lease.status())) return lease;
    if (retries == kQuietRetries)
      Inform(
          absl::StrCat("waiting for run ", id, ": ", lease.status().message()));
    FSL_RETURN_IF_ERROR(CheckNotStopped());
    std::this_thread::sleep_for(kRetry);
  }
}

}  // namespace fsl
