// Joining databases.

#include <string>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/substitute.h"
#include "fsl/base/status.h"
#include "fsl/tracking/gaps.h"
#include "fsl/tracking/schema.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

// Of two records the greater is kept. $0 is a file and $1 its record.
constexpr char kRunRank[] = R"sql((
  $1.status = 'done', (SELECT count(*) FROM $0.attempts WHERE run_id = $1.id),
  $1.status != 'running', -coalesce(unixepoch($1.ended_at), 0), $1.weights_hash,
  $1.seconds, $1.started_at, $1.message,
  (SELECT count(*) FROM $0.step_metrics WHERE run_id = $1.id),
  (SELECT total(mean) FROM $0.run_metrics WHERE run_id = $1.id),
  (SELECT coalesce(max(host), '') FROM $0.attempts WHERE run_id = $1.id)))sql";

constexpr char kConflicts[] = R"sql(
SELECT id FROM main.runs AS a JOIN other.runs AS b USING (id)
WHERE a.status = 'done' AND b.status = 'done' AND (
  a.weights_hash != b.weights_hash OR EXISTS (
    SELECT 1 FROM main.run_metrics AS x JOIN other.run_metrics AS y
    USING (run_id, metric) WHERE run_id = a.id AND x.mean != y.mean))
ORDER BY id)sql";

constexpr char kTablesAndCells[] = R"sql(
INSERT OR IGNORE INTO main.names SELECT * FROM other.names;
INSERT OR IGNORE INTO main.tags SELECT * FROM other.tags;

DELETE FROM taken;
INSERT INTO taken SELECT experiment FROM other.experiments AS b
WHERE NOT EXISTS (
  SELECT 1 FROM main.experiments AS a WHERE a.experiment = b.experiment
  AND (a.saved_at, a.definition) >= (b.saved_at, b.definition));
DELETE FROM main.experiments WHERE experiment IN taken;
INSERT INTO main.experiments
SELECT * FROM other.experiments WHERE experiment IN taken;
INSERT INTO main.table_rows
SELECT * FROM other.table_rows WHERE experiment IN taken;
INSERT INTO main.published
SELECT * FROM other.published WHERE experiment IN taken;

REPLACE INTO main.cells SELECT * FROM other.cells AS b WHERE NOT EXISTS (
  SELECT 1 FROM main.cells AS a
  WHERE (a.experiment, a.scale, a.variant, a.row_label, a.column_label, a.seed,
         a.numerics_version, a.data_fingerprint) =
        (b.experiment, b.scale, b.variant, b.row_label, b.column_label, b.seed,
         b.numerics_version, b.data_fingerprint)
  AND (a.status = 'done', a.saved_at, coalesce(a.eval_id, ''), a.message) >=
      (b.status = 'done', b.saved_at, coalesce(b.eval_id, ''), b.message));
DELETE FROM main.cells AS a WHERE status = 'missing' AND EXISTS (
  SELECT 1 FROM main.cells AS b WHERE b.status != 'missing' AND
  (a.experiment, a.scale, a.variant, a.row_label, a.column_label, a.seed) =
  (b.experiment, b.scale, b.variant, b.row_label, b.column_label, b.seed));

REPLACE INTO main.plans SELECT b.* FROM other.plans AS b
LEFT JOIN main.plans AS a USING (experiment, scale, variant, row_label,
                                 column_label, numerics_version, data_fingerprint)
WHERE a.recipe IS NULL OR (b.saved_at, b.recipe) > (a.saved_at, a.recipe);

DELETE FROM main.trials AS a WHERE saved_at < (
  SELECT max(saved_at) FROM other.trials AS b
  WHERE (a.experiment, a.scale, a.variant, a.row_label, a.column_label, a.recipe) =
        (b.experiment, b.scale, b.variant, b.row_label, b.column_label, b.recipe));
INSERT INTO main.trials SELECT * FROM other.trials
WHERE (experiment, scale, variant, row_label, column_label, recipe) NOT IN
  (SELECT experiment, scale, variant, row_label, column_label, recipe FROM main.trials);
)sql";

// Of two finished records with other weights, the lesser is kept under an id
// made of its weights' hash and its old id.
constexpr char kRivals[] = R"sql(
CREATE TEMP TABLE rivals AS
SELECT id AS old_id, iif(id IN taken, 'main', 'other') AS loser,
       substr(iif(id IN taken, a.weights_hash, b.weights_hash), 1, 8) ||
       substr(id, 1, 8) AS new_id
FROM other.runs AS b JOIN main.runs AS a USING (id)
WHERE ? IN ('', id) AND a.status = 'done' AND b.status = 'done' AND
      a.weights_hash != b.weights_hash)sql";

// $0 is a file, $1 a table, and $2 its column of run ids.
constexpr char kKeepRivals[] = R"sql(
CREATE TEMP TABLE copy AS SELECT * FROM $0.$1
WHERE $2 IN (SELECT old_id FROM rivals WHERE loser = '$0');
UPDATE copy SET $2 = new_id FROM rivals WHERE $2 = old_id;
INSERT OR IGNORE INTO main.$1 SELECT * FROM copy;
DROP TABLE copy;
)sql";

// Runs and cells follow the weights that they stood on to such an id.
constexpr char kFollowRivals[] = R"sql(
UPDATE main.runs AS child SET parent_id = kept.id FROM main.runs AS kept
WHERE kept.id = substr(child.parent_weights, 1, 8) || substr(child.parent_id, 1, 8)
  AND kept.weights_hash = child.parent_weights;
UPDATE main.cells SET train_id = parent_id FROM main.runs
WHERE id = eval_id AND train_id != parent_id;
UPDATE main.cells SET pretrain_id = parent_id FROM main.runs
WHERE id = train_id AND pretrain_id != parent_id;
)sql";

absl::Status KeepRivals(Database& database, const std::string& id) {
  FSL_RETURN_IF_ERROR(database.Execute(kRivals, {id}));
  std::string sql;
  for (const char* file : {"main", "other"}) {
    absl::SubstituteAndAppend(&sql, kKeepRivals, file, "runs", "id");
    for (const std::string_view part : kPartsOfARun)
      absl::SubstituteAndAppend(&sql, kKeepRivals, file, part, "run_id");
  }
  return database.Script(sql + "DROP TABLE rivals");
}

// Takes the better runs of `other`: all, or the one of `id`. Their ids are left
// in the table `taken`.
absl::Status TakeRuns(Database& database, const std::string& id) {
  FSL_RETURN_IF_ERROR(database.Execute(
      absl::StrCat("INSERT INTO taken SELECT id FROM other.runs AS b WHERE ? "
                   "IN ('', id) AND NOT EXISTS (SELECT 1 FROM main.runs AS a "
                   "WHERE a.id = b.id AND ",
                   absl::Substitute(kRunRank, "main", "a"),
                   " >= ", absl::Substitute(kRunRank, "other", "b"), ")"),
      {id}));
  FSL_RETURN_IF_ERROR(KeepRivals(database, id));
  std::string sql =
      "DELETE FROM main.runs WHERE id IN taken;"
      "INSERT INTO main.runs SELECT * FROM other.runs WHERE id IN taken;";
  for (const std::string_view part : kPartsOfARun) {
    sql = absl::Substitute(
        "DELETE FROM main.$0 WHERE run_id IN taken; $1"
        "INSERT INTO main.$0 SELECT * FROM other.$0 WHERE run_id IN taken;",
        part, sql);
  }
  return database.Script(sql);
}

// Runs `body` as one transaction, in which `file` can be read as `other`.
absl::Status WithOther(Database& database, const fs::path& file,
                       absl::FunctionRef<absl::Status()> body) {
  FSL_ASSIGN_OR_RETURN(const Database other, OpenResultsToRead(file));
  std::error_code error;
  if (fs::equivalent(file, database.path(), error)) return absl::OkStatus();
  FSL_RETURN_IF_ERROR(database.Execute("ATTACH ? AS other", {other.uri()}));
  const absl::Cleanup detach = [&] {
    database.Script("DETACH other").IgnoreError();
  };
  return Within("merging " + file.string(), database.Transaction([&] {
    FSL_RETURN_IF_ERROR(database.Script(
        "CREATE TEMP TABLE taken (id TEXT PRIMARY KEY) WITHOUT ROWID"));
    FSL_RETURN_IF_ERROR(body());
    FSL_RETURN_IF_ERROR(FillGaps(database));
    return database.Script(absl::StrCat(kFollowRivals, "DROP TABLE taken"));
  }));
}

}  // namespace

absl::StatusOr<Merged> Tracker::Merge(const fs::path& other) {
  Merged merged;
  FSL_RETURN_IF_ERROR(WithOther(database_, other, [&] {
    FSL_RETURN_IF_ERROR(
        database_.ForEach(kConflicts, {}, [&](const SqlRow& row) {
          merged.conflicts.push_back(row.Text("id"));
        }));
    FSL_RETURN_IF_ERROR(TakeRuns(database_, ""));
    FSL_RETURN_IF_ERROR(database_.ForEach(
        "SELECT count(*) AS runs FROM taken", {},
        [&](const SqlRow& row) { merged.runs = row.Integer("runs"); }));
    return database_.Script(kTablesAndCells);
  }));
  return merged;
}

absl::Status Tracker::MergeRun(const fs::path& other, const std::string& id) {
  return WithOther(database_, other, [&] { return TakeRuns(database_, id); });
}

}  // namespace fsl
