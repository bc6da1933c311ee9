// The form in which a database is published. It stays plain SQLite: views give
// the rows of runs, episode_metrics and step_metrics back.

#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "fsl/tracking/schema.h"
#include "fsl/tracking/tracker.h"

namespace fsl {
namespace {

// A missing cell's message names a local path, and `arrays` holds pictures.
constexpr char kStrip[] = R"sql(
PRAGMA foreign_keys = OFF;
DELETE FROM cells WHERE status = 'missing';
DELETE FROM plans
WHERE (experiment, scale, variant, row_label, column_label, data_fingerprint) NOT IN
  (SELECT experiment, scale, variant, row_label, column_label, data_fingerprint FROM cells);
DELETE FROM trials
WHERE (experiment, scale, variant, row_label, column_label, recipe) NOT IN
  (SELECT experiment, scale, variant, row_label, column_label, recipe FROM cells);
WITH RECURSIVE tried (id) AS (
  SELECT run_id FROM trials UNION
  SELECT parent_id FROM runs JOIN tried USING (id) WHERE parent_id IS NOT NULL)
DELETE FROM runs WHERE id NOT IN tried AND id NOT IN (
  SELECT value FROM cells, json_each(json_array(pretrain_id, train_id, eval_id))
  WHERE value IS NOT NULL);
DELETE FROM names WHERE run_id NOT IN (SELECT id FROM runs);
DELETE FROM tags WHERE run_id NOT IN (SELECT id FROM runs);
DELETE FROM arrays;
DELETE FROM step_metrics WHERE step % 20 != 0 AND metric NOT LIKE 'val/%';
UPDATE attempts SET host = '';
)sql";

// A row spends most of its bytes on its key, so $0 values share one. An
// accuracy takes few values, and becomes one character. All others keep every
// bit. $1 declares the columns of `reals`, $2 fills them and $3 picks that of
// `place`.
constexpr char kPack[] = R"sql(
CREATE TABLE series (
  run_id TEXT, metric TEXT, id INTEGER, length INTEGER, steps TEXT,
  PRIMARY KEY (run_id, metric, id)) WITHOUT ROWID;
INSERT INTO series
SELECT run_id, metric, row_number() OVER (ORDER BY run_id, metric, steps), length, steps
FROM (SELECT run_id, metric, count(*) AS length, NULL AS steps
      FROM episode_metrics GROUP BY 1, 2 UNION ALL
      SELECT run_id, metric, count(*), json_group_array(step ORDER BY step)
      FROM step_metrics GROUP BY 1, 2);

CREATE TEMP TABLE points (
  id, place, value, is_score, PRIMARY KEY (id, place)) WITHOUT ROWID;
INSERT INTO points
SELECT id, episode, value, 1
FROM episode_metrics JOIN series USING (run_id, metric) WHERE steps IS NULL UNION ALL
SELECT id, row_number() OVER (PARTITION BY id ORDER BY step) - 1, value, 0
FROM step_metrics JOIN series USING (run_id, metric) WHERE steps IS NOT NULL;

CREATE TABLE scores (code INTEGER PRIMARY KEY, score REAL NOT NULL);
INSERT INTO scores (score) SELECT value FROM points WHERE id IN (
  SELECT id FROM points WHERE is_score GROUP BY id
  HAVING 2 * count(DISTINCT value) <= count(*))
GROUP BY value ORDER BY count(*) DESC, value LIMIT 50000;
CREATE INDEX by_score ON scores (score);

CREATE TABLE codes (id, first, text, PRIMARY KEY (id, first)) WITHOUT ROWID;
INSERT INTO codes
SELECT id, min(place), group_concat(char(code), '' ORDER BY place)
FROM points LEFT JOIN scores ON score = value WHERE is_score
GROUP BY id, place / $0 HAVING count(code) = count(*) ORDER BY 1, 2;

CREATE TABLE reals (id, first$1, PRIMARY KEY (id, first)) WITHOUT ROWID;
INSERT INTO reals SELECT id, min(place)$2 FROM points GROUP BY id, place / $0
HAVING (id, min(place)) NOT IN (SELECT id, first FROM codes) ORDER BY 1, 2;

CREATE TABLE places (place INTEGER PRIMARY KEY);
INSERT INTO places SELECT DISTINCT place FROM points WHERE place < $0;
DROP INDEX by_score;
DROP TABLE points;

DROP TABLE episode_metrics;
CREATE VIEW episode_metrics AS
SELECT run_id, metric, CAST(first + place AS INTEGER) AS episode, CAST(score AS REAL) AS value
FROM series CROSS JOIN codes USING (id) CROSS JOIN places
CROSS JOIN scores ON code = unicode(substr(text, place + 1, 1)) UNION ALL
SELECT run_id, metric, CAST(first + place AS INTEGER), CAST(CASE place$3 END AS REAL)
FROM series CROSS JOIN reals USING (id) CROSS JOIN places
WHERE steps IS NULL AND first + place < length;

DROP TABLE step_metrics;
CREATE VIEW step_metrics AS
SELECT run_id, metric, CAST(item.value AS INTEGER) AS step,
       CAST(CASE item.key % $0$3 END AS REAL) AS value
FROM series CROSS JOIN json_each(steps) AS item
CROSS JOIN reals ON reals.id = series.id AND first = item.key / $0 * $0;
)sql";
constexpr int kValuesInRow = 50;

// Configs share most of their lines, so each line becomes a number. $0 selects
// the columns of `runs`.
constexpr char kPackConfigs[] = R"sql(
CREATE TEMP TABLE split AS
SELECT runs.id, key AS place, value AS line
FROM runs, json_each('[' || replace(json_quote(replace(config, '\', char(1))), '\n', '","') || ']');
UPDATE split SET line = replace(line, char(1), '\');
CREATE TABLE lines (code INTEGER PRIMARY KEY, line TEXT NOT NULL);
INSERT INTO lines (line) SELECT line FROM split GROUP BY line ORDER BY count(*) DESC, line;

CREATE TABLE run_rows AS SELECT * FROM runs ORDER BY id;
CREATE UNIQUE INDEX run_ids ON run_rows (id);
UPDATE run_rows SET config = coded FROM (
  SELECT id, json_group_array(code ORDER BY place) AS coded
  FROM split JOIN lines USING (line) GROUP BY id) AS packed
WHERE packed.id = run_rows.id;
DROP TABLE split;
DROP TABLE runs;
CREATE VIEW runs AS SELECT $0 FROM run_rows;
)sql";
constexpr char kConfigText[] =
    "CAST((SELECT group_concat(line, char(10)) FROM json_each(config) CROSS "
    "JOIN lines ON code = value) AS TEXT) AS config";

}  // namespace

absl::Status Tracker::Compact() {
  std::string sql = kStrip, declare, fill, pick;
  for (const char* table : {"experiments", "table_rows", "published"}) {
    absl::SubstituteAndAppend(&sql,
                              "DELETE FROM $0 WHERE experiment NOT IN (SELECT "
                              "experiment FROM cells);",
                              table);
  }
  for (const std::string_view part : kPartsOfARun) {
    absl::SubstituteAndAppend(
        &sql, "DELETE FROM $0 WHERE run_id NOT IN (SELECT id FROM runs);",
        part);
  }
  for (int i = 0; i < kValuesInRow; ++i) {
    absl::SubstituteAndAppend(&declare, ", v$0", i);
    absl::SubstituteAndAppend(&fill, ", max(iif(place % $1 = $0, value, NULL))",
                              i, kValuesInRow);
    absl::SubstituteAndAppend(&pick, " WHEN $0 THEN v$0", i);
  }
  absl::SubstituteAndAppend(&sql, kPack, kValuesInRow, declare, fill, pick);
  std::vector<std::string> columns;
  FSL_RETURN_IF_ERROR(database_.ForEach(
      "SELECT name FROM pragma_table_info('runs')", {}, [&](const SqlRow& row) {
        const std::string name = row.Text("name");
        columns.push_back(name == "config" ? kConfigText : name);
      }));
  absl::SubstituteAndAppend(&sql, kPackConfigs, absl::StrJoin(columns, ", "));
  // Deleted rows would otherwise stay in the file's free pages.
  return database_.Script(sql + "PRAGMA page_size = 8192; VACUUM");
}

bool Tracker::IsCompact() const { return HasCompactForm(database_); }

}  // namespace fsl
