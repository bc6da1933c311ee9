// The SQL that takes a database from each version of the schema to the next,
// starting from a blank one. A released step never changes.

#ifndef FSL_TRACKING_SCHEMA_STEPS_H_
#define FSL_TRACKING_SCHEMA_STEPS_H_

namespace fsl {

// Every key is made of content, never of a counter shared between runs, so that
// files from different machines can be joined. The journal stays SQLite's
// default: unlike WAL, it leaves one file that opens in a read-only folder.
inline constexpr char kVersion1[] = R"sql(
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
)sql";

// FillGaps completes the new columns of older rows.
inline constexpr char kVersion2[] = R"sql(
ALTER TABLE runs ADD parent_weights TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD may_have_seen_test_classes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cells ADD recipe TEXT NOT NULL DEFAULT '';
ALTER TABLE cells ADD backbone TEXT NOT NULL DEFAULT '';

CREATE TABLE plans (
  experiment TEXT NOT NULL,
  scale TEXT NOT NULL,
  variant TEXT NOT NULL,
  row_label TEXT NOT NULL,
  column_label TEXT NOT NULL,
  numerics_version INTEGER NOT NULL,
  data_fingerprint TEXT NOT NULL,
  recipe TEXT NOT NULL,
  saved_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  PRIMARY KEY (experiment, scale, variant, row_label, column_label,
               numerics_version, data_fingerprint)) WITHOUT ROWID;

UPDATE experiments SET definition = replace(
  definition, '  source: "Our control', '  control: true source: "Our control');
UPDATE runs SET may_have_seen_test_classes = 1
WHERE config LIKE '%allow_training_classes: true%';
)sql";

// With no reference to `runs`, whose rows a merge replaces.
inline constexpr char kVersion3[] = R"sql(
CREATE TABLE names (
  run_id TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL UNIQUE) WITHOUT ROWID;

CREATE TABLE tags (
  run_id TEXT NOT NULL,
  tag TEXT NOT NULL,
  PRIMARY KEY (run_id, tag)) WITHOUT ROWID;
)sql";

inline constexpr char kVersion4[] = R"sql(
CREATE TABLE trials (
  experiment TEXT NOT NULL,
  scale TEXT NOT NULL,
  variant TEXT NOT NULL,
  row_label TEXT NOT NULL,
  column_label TEXT NOT NULL,
  recipe TEXT NOT NULL,
  position INTEGER NOT NULL,
  constant TEXT NOT NULL,
  candidate TEXT NOT NULL,
  chosen INTEGER NOT NULL,
  run_id TEXT NOT NULL,
  message TEXT NOT NULL,
  saved_at TEXT NOT NULL,
  PRIMARY KEY (experiment, scale, variant, row_label, column_label, recipe,
               position)) WITHOUT ROWID;
)sql";

inline constexpr const char* kSchemaSteps[] = {kVersion1, kVersion2, kVersion3,
                                               kVersion4};

// Made anew after the last step. `cell_seeds` holds the one rule for which
// figures belong to a table: a seed is stale if the table now asks for another
// recipe, or if it differs in recipe or starting weights from the cell's latest
// finished seed.
inline constexpr char kViews[] = R"sql(
DROP VIEW IF EXISTS cell_seeds;
CREATE VIEW cell_seeds AS
SELECT *, outdated OR status = 'done' AND
          recipe || start_weights != first_value(recipe || start_weights) OVER (
  PARTITION BY experiment, scale, variant, row_label, column_label,
               numerics_version, data_fingerprint
  ORDER BY outdated, status != 'done', saved_at DESC, position DESC) AS stale
FROM (
  SELECT c.*, c.rowid AS position,
         coalesce(instr(nullif(c.recipe, '') || ':', p.recipe || ':') != 1, 0) AS outdated,
         coalesce(t.parent_weights, '') AS start_weights
  FROM cells AS c
  LEFT JOIN plans AS p USING (experiment, scale, variant, row_label,
                              column_label, numerics_version, data_fingerprint)
  LEFT JOIN runs AS t ON t.id = c.train_id);

DROP VIEW IF EXISTS results;
CREATE VIEW results AS
SELECT c.experiment, c.row_label, c.column_label, c.scale, c.variant, c.dataset,
       c.data_fingerprint, c.numerics_version, c.seed, m.metric, m.unit, m.mean,
       m.ci95, m.episodes, p.mean AS published, m.run_id, c.backbone,
       r.may_have_seen_test_classes,
       instr(r.config, '  transductive: true' || char(10)) OR
       instr(r.config, 'query_statistics: TRANSDUCTIVE' || char(10)) AS transductive
FROM cell_seeds AS c
JOIN runs AS r ON r.id = c.eval_id
JOIN run_metrics AS m ON m.run_id = r.id
LEFT JOIN published AS p USING (experiment, row_label, column_label, metric)
WHERE c.status = 'done' AND r.status = 'done' AND NOT c.stale;

DROP VIEW IF EXISTS cell_results;
CREATE VIEW cell_results AS
SELECT experiment, row_label, column_label, scale, variant,
       max(dataset) AS dataset, data_fingerprint, numerics_version, metric, unit,
       count(*) AS seeds, avg(mean) AS mean,
       sqrt(max(total(mean * mean) - total(mean) * avg(mean), 0) / (count(*) - 1))
         AS seed_sd,
       episodes, published, backbone,
       max(may_have_seen_test_classes) AS may_have_seen_test_classes,
       max(transductive) AS transductive
FROM results
GROUP BY experiment, scale, variant, row_label, column_label, numerics_version,
         data_fingerprint, metric;
)sql";

}  // namespace fsl

#endif  // FSL_TRACKING_SCHEMA_STEPS_H_
