#include "fsl/tracking/merge.h"

#include <set>

#include "fsl/base/status.h"
#include "fsl/tracking/store.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> Expand(std::span<const fs::path> paths) {
  std::set<fs::path> files;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    for (const fs::path& file : fs::directory_iterator(path)) {
      if (file.extension() == ".db") files.insert(file);
    }
  }
  return files;
}

// Calls `use` unless `file` is the database of a job at work, and keeps any job
// out meanwhile.
absl::StatusOr<bool> IfIdle(const fs::path& file,
                            absl::FunctionRef<absl::Status()> use) {
  const fs::path folder = fs::absolute(file).parent_path();
  const fs::path place = Store::Beside(folder).LeaseOf(file.stem());
  absl::StatusOr<std::unique_ptr<Lease>> lease = nullptr;
  if (folder.filename() == "jobs" && fs::exists(place.parent_path()))
    lease = Lease::Take(place);
  // A folder that is read-only to us gives no lease, but can still be read.
  if (absl::IsUnavailable(lease.status())) return false;
  FSL_RETURN_IF_ERROR(use());
  return true;
}

}  // namespace

absl::StatusOr<MergeSummary> MergeFiles(std::span<const fs::path> paths,
                                        const fs::path& database) {
  MergeSummary summary;
  std::vector<fs::path> files;
  for (const fs::path& file : Expand(paths)) {
    if (!fs::exists(file))
      return InputError(file.string(), ": no such file or folder");
    FSL_ASSIGN_OR_RETURN(
        const bool idle, IfIdle(file, [&] {
          const absl::Status status = Tracker::OpenReadOnly(file).status();
          if (status.ok()) files.push_back(file);
          // A job that was killed at its start leaves a blank file.
          if (status.ok() || absl::IsNotFound(status)) return absl::OkStatus();
          const std::string_view message = status.message();
          return InputError(message.substr(0, message.rfind(';')),
                            "; nothing was merged. Leave that file out.");
        }));
    if (!idle) summary.busy.push_back(file);
  }
  FSL_ASSIGN_OR_RETURN(Tracker tracker, Tracker::Open(database));
  std::set<std::string> conflicts;
  for (const fs::path& file : files) {
    FSL_ASSIGN_OR_RETURN(
        const bool idle, IfIdle(file, [&] {
          FSL_ASSIGN_OR_RETURN(const Merged merged, tracker.Merge(file));
          ++summary.files;
          summary.runs += merged.runs;
          conflicts.insert(merged.conflicts.begin(), merged.conflicts.end());
          return absl::OkStatus();
        }));
    if (!idle) summary.busy.push_back(file);
  }
  summary.conflicts = {conflicts.begin(), conflicts.end()};
  return summary;
}

}  // namespace fsl
