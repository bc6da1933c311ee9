#include "fsl/tracking/schema.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "fsl/base/status.h"
#include "fsl/tracking/database.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kApplicationId = 0x66736c31;  // "fsl1"
// Raise it with any change below, and upgrade older files when they are opened.
constexpr int64_t kSchemaVersion = 1;

// Every key is made of content, never of a counter shared between runs, so that
// files from different machines can be joined. The journal stays SQLite's
// default: unlike WAL, it leaves one file that opens in a read-only folder.
constexpr char kSchema[] = R"sql(
CREATE TABLE runs (
  id TEXT NOT NULL PRIMARY KEY,
  stage TEXT NOT NULL CHECK (stage IN ('pretrain', 'train', 'eval')),
  parent_id TEXT,
  summary TEXT NOT NULL,
  seed INTEGER NOT NULL,
  dataset TEXT NOT NULL,
  data_fingerprint TEXT NOT NULL,
  numerics_version INTEGER NOT NULL,
  status TEXT NOT NULL
      CHECK (status IN ('running', 'done', 'failed', 'interrupted')),
  message TEXT NOT NULL DEFAULT '',
  weights_hash TEXT NOT NULL DEFAULT '',
  selected_step INTEGER NOT NULL DEFAULT 0,
  started_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  ended_at TEXT,
  seconds REAL NOT NULL DEFAULT 0,
  config TEXT NOT NULL);

CREATE TABLE attempts (
  run_id TEXT NOT NULL REFERENCES runs,
  attempt INTEGER NOT NULL,
  started_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  resumed_step INTEGER NOT NULL,
  git_commit TEXT NOT NULL,
  dirty INTEGER NOT NULL,
  host TEXT NOT NULL,
  device TEXT NOT NULL,
  device_name TEXT NOT NULL,
  instruction_set TEXT NOT NULL,
  threads INTEGER NOT NULL,
  PRIMARY KEY (run_id, attempt)) WITHOUT ROWID;

CREATE TABLE library_versions (
  run_id TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  library TEXT NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (run_id, attempt, library),
  FOREIGN KEY (run_id, attempt) REFERENCES attempts) WITHOUT ROWID;

CREATE TABLE departures (
  run_id TEXT NOT NULL REFERENCES runs,
  position INTEGER NOT NULL,
  departure TEXT NOT NULL,
  PRIMARY KEY (run_id, position)) WITHOUT ROWID;

CREATE TABLE step_metrics (
  run_id TEXT NOT NULL REFERENCES runs,
  metric TEXT NOT NULL,
  step INTEGER NOT NULL,
  value REAL,
  PRIMARY KEY (run_id, metric, step)) WITHOUT ROWID;

CREATE TABLE run_metrics (
  run_id TEXT NOT NULL REFERENCES runs,
  metric TEXT NOT NULL,
  unit TEXT NOT NULL,
  mean REAL NOT NULL,
  ci95 REAL NOT NULL,
  episodes INTEGER NOT NULL,
  PRIMARY KEY (run_id, metric)) WITHOUT ROWID;

CREATE TABLE episode_metrics (
  run_id TEXT NOT NULL,
  metric TEXT NOT NULL,
  episode INTEGER NOT NULL,
  value REAL NOT NULL,
  PRIMARY KEY (run_id, metric, episode),
  FOREIGN KEY (run_id, metric) REFERENCES run_metrics ON DELETE CASCADE)
  WITHOUT ROWID;

CREATE TABLE arrays (
  run_id TEXT NOT NULL REFERENCES runs,
  name TEXT NOT NULL,
  shape TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (run_id, name));

CREATE TABLE experiments (
  experiment TEXT NOT NULL PRIMARY KEY,
  title TEXT NOT NULL,
  benchmark TEXT NOT NULL,
  saved_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  definition TEXT NOT NULL);

CREATE TABLE table_rows (
  experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
  row_label TEXT NOT NULL,
  position INTEGER NOT NULL,
  section TEXT NOT NULL,
  quoted INTEGER NOT NULL,
  PRIMARY KEY (experiment, row_label)) WITHOUT ROWID;

CREATE TABLE published (
  experiment TEXT NOT NULL REFERENCES experiments ON DELETE CASCADE,
  row_label TEXT NOT NULL,
  column_label TEXT NOT NULL,
  metric TEXT NOT NULL,
  mean REAL NOT NULL,
  ci95 REAL,
  PRIMARY KEY (experiment, row_label, column_label, metric)) WITHOUT ROWID;

CREATE TABLE cells (
  experiment TEXT NOT NULL,
  row_label TEXT NOT NULL,
  column_label TEXT NOT NULL,
  scale TEXT NOT NULL,
  variant TEXT NOT NULL,
  dataset TEXT NOT NULL,
  data_fingerprint TEXT NOT NULL,
  benchmark TEXT NOT NULL,
  numerics_version INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('done', 'failed', 'missing')),
  message TEXT NOT NULL,
  pretrain_id TEXT,
  train_id TEXT,
  eval_id TEXT,
  saved_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  PRIMARY KEY (experiment, scale, variant, row_label, column_label, seed,
               numerics_version, data_fingerprint));

CREATE VIEW results AS
SELECT c.experiment, c.row_label, c.column_label, c.scale, c.variant, c.dataset,
       c.data_fingerprint, c.numerics_version, c.seed, m.metric, m.unit, m.mean,
       m.ci95, m.episodes, p.mean AS published, m.run_id
FROM cells AS c
JOIN runs AS r ON r.id = c.eval_id
JOIN run_metrics AS m ON m.run_id = r.id
LEFT JOIN published AS p USING (experiment, row_label, column_label, metric)
WHERE c.status = 'done' AND r.status = 'done';
)sql";

// False for a blank database; an error for any other that is not ours.
absl::StatusOr<bool> HasSchema(const Database& database) {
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
    return false;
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
  return true;
}

absl::Status CreateSchema(Database& database) {
  return database.Transaction([&]() -> absl::Status {
    FSL_ASSIGN_OR_RETURN(const bool another_was_first, HasSchema(database));
    if (another_was_first) return absl::OkStatus();
    return database.Script(
        absl::StrCat(kSchema, "PRAGMA application_id = ", kApplicationId,
                     "; PRAGMA user_version = ", kSchemaVersion));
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
  if (writer.ok()) HasSchema(*writer).IgnoreError();
}

}  // namespace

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
  FSL_ASSIGN_OR_RETURN(const bool has_schema, HasSchema(database));
  if (!has_schema) FSL_RETURN_IF_ERROR(CreateSchema(database));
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
  FSL_ASSIGN_OR_RETURN(const bool has_schema, HasSchema(database));
  if (!has_schema) return absent;
  return database;
}

}  // namespace fsl
