#include "fsl/tracking/schema.h"

#include <cstdint>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "fsl/base/status.h"
#include "fsl/tracking/gaps.h"
#include "fsl/tracking/schema_steps.h"
#include "fsl/tracking/single_runs.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kApplicationId = 0x66736c31;  // "fsl1"
constexpr int64_t kSchemaVersion = std::size(kSchemaSteps);

// 0 for a blank database; an error for any other that is not ours.
absl::StatusOr<int64_t> VersionOf(const Database& database) {
  int64_t application = 0, version = 0, objects = 0;
  FSL_RETURN_IF_ERROR(database.ForEach(
      "SELECT *, (SELECT count(*) FROM sqlite_master) AS objects "
      "FROM pragma_application_id, pragma_user_version",
      {}, [&](const SqlRow& row) {
        application = row.Integer("application_id");
        version = row.Integer("user_version");
        objects = row.Integer("objects");
      }));
  // SQLite takes any file of one byte for a blank database.
  std::error_code error;
  if (application == 0 && version == 0 && objects == 0 &&
      fs::file_size(database.path(), error) != 1) {
    return 0;
  }
  if (application != kApplicationId || version < 1) {
    return InputError(database.path().string(),
                      ": not an fsl database; name another file with --db");
  }
  if (version > kSchemaVersion) {
    return InputError(database.path().string(),
                      ": written by a newer fsl (schema version ", version,
                      "; this one reads ", kSchemaVersion,
                      "); update fsl, or name another file with --db");
  }
  return version;
}

absl::Status Upgrade(Database& database) {
  return database.Transaction([&] {
    // Another process may have been first.
    FSL_ASSIGN_OR_RETURN(int64_t version, VersionOf(database));
    const bool has_gaps = version < 2, has_single_runs = version >= 3;
    for (; version < kSchemaVersion; ++version)
      FSL_RETURN_IF_ERROR(database.Script(kSchemaSteps[version]));
    FSL_RETURN_IF_ERROR(database.Script(
        absl::StrCat(kViews, "PRAGMA application_id = ", kApplicationId,
                     "; PRAGMA user_version = ", kSchemaVersion)));
    if (has_gaps) FSL_RETURN_IF_ERROR(FillGaps(database));
    return has_single_runs ? absl::OkStatus() : AddAllSingleRuns(database);
  });
}

absl::StatusOr<Database> Connect(const fs::path& path,
                                 Database::Access access) {
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    return InputError(path.string(),
                      ": not a file; name a database file with --db");
  }
  return Database::Open(path, access);
}

// A writer that was killed leaves a journal, which only a writer can undo.
void UndoUnfinishedWrite(const fs::path& path) {
  std::error_code error;
  const fs::path journal = fs::canonical(path, error).string() + "-journal";
  if (!fs::exists(journal, error)) return;
  const auto writer = Connect(path, Database::Access::kWrite);
  if (writer.ok()) VersionOf(*writer).IgnoreError();
}

}  // namespace

bool HasCompactForm(const Database& database) {
  bool found = false;
  database
      .ForEach(
          "SELECT 1 FROM sqlite_master WHERE name = 'step_metrics' AND type = "
          "'view'",
          {}, [&](const SqlRow&) { found = true; })
      .IgnoreError();
  return found;
}

absl::StatusOr<Database> OpenResultsToWrite(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) {
    return InputError(path.string(),
                      ": cannot create its folder: ", error.message(),
                      "; name another file with --db");
  }
  FSL_ASSIGN_OR_RETURN(Database database,
                       Connect(path, Database::Access::kWrite));
  FSL_ASSIGN_OR_RETURN(const int64_t version, VersionOf(database));
  if (HasCompactForm(database)) {
    return InputError(path.string(),
                      ": a published record is read-only; copy it into a "
                      "database of your own with `fsl merge`");
  }
  if (version < kSchemaVersion) FSL_RETURN_IF_ERROR(Upgrade(database));
  return database;
}

absl::StatusOr<Database> OpenResultsToRead(const fs::path& path) {
  absl::Status absent = absl::NotFoundError(absl::StrCat(
      path.string(),
      ": no database yet; run an experiment, or name another file with --db"));
  std::error_code error;
  if (!fs::exists(path, error) && !error) return absent;
  UndoUnfinishedWrite(path);
  FSL_ASSIGN_OR_RETURN(Database database,
                       Connect(path, Database::Access::kRead));
  FSL_ASSIGN_OR_RETURN(const int64_t version, VersionOf(database));
  if (version == 0) return absent;
  if (version == kSchemaVersion) return database;
  FSL_ASSIGN_OR_RETURN(Database copy, database.CopyToMemory());
  FSL_RETURN_IF_ERROR(Upgrade(copy));
  FSL_RETURN_IF_ERROR(copy.Script("PRAGMA query_only = ON"));
  return copy;
}

}  // namespace fsl
