#include "fsl/tracking/cleanup.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "fsl/base/status.h"
#include "fsl/tracking/identity.h"
#include "fsl/tracking/store.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kIdDigits = 16;

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (!entry.is_directory()) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

bool IsSqlite(const fs::path& file) {
  std::string start(16, ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start.starts_with("SQLite format 3");
}

struct Needs {
  std::set<std::string> files, unfinished;  // by their names, and by run
};

absl::Status AddNeeds(const Tracker& tracker, const Store& store,
                      Needs& needs) {
  FSL_ASSIGN_OR_RETURN(
      const QueryResult runs,
      tracker.Query("SELECT id, weights_hash, status, iif(stage = 'pretrain', "
                    "config, '') FROM runs"));
  for (const auto& row : runs.rows) {
    const auto text = [&](int column) {
      return std::get<std::string>(row[column]);
    };
    needs.files.insert(store.Finished(text(0), text(1)).filename());
    if (text(2) != "done") needs.unfinished.insert(text(0));
    if (!text(3).empty())
      needs.files.insert(
          fs::path(StoredConfig({.config = text(3)}).pretrain().weights())
              .filename());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Dependents> DependentsOf(const Tracker& tracker,
                                        std::span<const std::string> runs) {
  Dependents all;
  std::set<std::string> seen;
  const auto add = [&](const RunRecord& run) {
    if (seen.insert(run.id).second) all.runs.push_back(run);
  };
  for (const std::string& given : runs) {
    FSL_ASSIGN_OR_RETURN(const RunRecord run, tracker.ResolveRun(given));
    add(run);
  }
  for (size_t next = 0; next < all.runs.size();) {
    const RunRecord run = all.runs[next++];
    FSL_ASSIGN_OR_RETURN(const auto children, tracker.Children(run.id));
    std::ranges::for_each(children, add);
    FSL_ASSIGN_OR_RETURN(const auto cells, tracker.CellsUsing(run.id));
    std::ranges::copy_if(
        cells, std::back_inserter(all.cells), [&](const CellRecord& cell) {
          return run.id == (!cell.eval_id.empty()    ? cell.eval_id
                            : !cell.train_id.empty() ? cell.train_id
                                                     : cell.pretrain_id);
        });
  }
  return all;
}

absl::Status Delete(const Dependents& dependents, Tracker& tracker) {
  std::vector<std::string> ids;
  for (const RunRecord& run : dependents.runs) {
    if (Lease::Owner(Store::Beside(tracker.path()).LeaseOf(run.id)))
      return InputError("run ", run.id,
                        " is at work, so nothing was deleted. Stop it first.");
    ids.push_back(run.id);
  }
  FSL_RETURN_IF_ERROR(tracker.DeleteRuns(ids));
  // Or its job's record would bring it back.
  std::error_code absent;
  for (const std::string& id : ids)
    fs::remove(tracker.path().parent_path() / "jobs" / (id + ".db"), absent);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<fs::path>> FindGarbage(const fs::path& database,
                                                  bool features) {
  FSL_RETURN_IF_ERROR(Tracker::OpenReadOnly(database).status());
  const Store store = Store::Beside(database);
  if (fs::is_symlink(store.folder))
    return InputError(store.folder.string(),
                      " is a link, so databases elsewhere may need its files. "
                      "Remove them by hand.");
  // In this order, a run that ends meanwhile is either leased or recorded.
  std::vector<fs::path> files = FilesIn(store.folder);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    return name.find_first_not_of("0123456789abcdef") != kIdDigits ||
           Lease::Owner(store.LeaseOf(name.substr(0, kIdDigits)));
  });
  Needs needs;
  for (const fs::path& folder :
       {database.parent_path(), database.parent_path() / "jobs",
        store.folder}) {
    for (const fs::path& file : FilesIn(folder)) {
      // A link may lead to another machine's disk.
      if (!fs::exists(file))
        return InputError(file.string(),
                          " leads nowhere, and may be a database that needs "
                          "checkpoints. Run this where it can be read.");
      if (!fs::is_regular_file(file) ||
          (file.extension() != ".db" && !IsSqlite(file)))
        continue;
      const absl::StatusOr<Tracker> tracker = Tracker::OpenReadOnly(file);
      if (absl::IsNotFound(tracker.status())) continue;
      if (!tracker.ok())
        return InputError(file.string(),
                          " cannot be read, and may need checkpoints. Move it "
                          "to another folder.");
      FSL_RETURN_IF_ERROR(AddNeeds(*tracker, store, needs));
    }
  }
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    if (file.extension() == ".resume")
      return needs.unfinished.contains(name.substr(0, kIdDigits));
    return file.extension() != ".ckpt" || needs.files.contains(name);
  });
  if (features)
    std::ranges::copy(FilesIn(store.Features("").parent_path()),
                      std::back_inserter(files));
  return files;
}

}  // namespace fsl
