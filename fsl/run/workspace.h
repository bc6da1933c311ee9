#ifndef FSL_RUN_WORKSPACE_H_
#define FSL_RUN_WORKSPACE_H_

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fsl/tracking/records.h"
#include "fsl/tracking/store.h"

namespace fsl {

// Where and on what runs happen.
struct Workspace {
  Store store() const { return Store::Beside(database); }
  std::filesystem::path figures() const {
    return database.parent_path() / "figures";
  }
  // Holds ID.db for each run that a cluster's job has started.
  std::filesystem::path jobs() const { return database.parent_path() / "jobs"; }
  std::filesystem::path JobDatabase(const std::string& id) const {
    return jobs() / (id + ".db");
  }

  // kCancelled once `stop` is true.
  absl::Status CheckNotStopped() const;
  // Waits for as long as another process works on the run, or gives
  // kUnavailable.
  absl::StatusOr<std::unique_ptr<Lease>> AwaitLease(const std::string& id,
                                                    bool waits = true) const;

  std::filesystem::path database;
  std::filesystem::path data_dir;
  Provenance machine;
  // Once this is true, the run in hand saves its state and returns kCancelled.
  const std::atomic<bool>* stop = nullptr;
  std::filesystem::path gnuplot;
  std::chrono::seconds save_interval{120};
  // Commands that run the same tables on other devices.
  std::vector<std::vector<std::string>> helpers;
};

}  // namespace fsl

#endif  // FSL_RUN_WORKSPACE_H_
