"""Cuts a working database down to what may be published."""

import sqlite3
from contextlib import closing
from pathlib import Path

# Each comes before those that refer to it.
PARTS_OF_A_RUN = [
    "attempts",
    "library_versions",
    "departures",
    "step_metrics",
    "run_metrics",
    "episode_metrics",
]

# A missing cell's message names a local path, and `arrays` holds the data's pictures.
STRIP = """
DELETE FROM cells WHERE scale = 'demo' OR status = 'missing';
DELETE FROM plans WHERE (experiment, scale, variant, row_label, column_label, data_fingerprint)
  NOT IN (SELECT experiment, scale, variant, row_label, column_label, data_fingerprint FROM cells);
DELETE FROM arrays;
DELETE FROM runs WHERE NOT EXISTS (
  SELECT 1 FROM cells WHERE id IN (pretrain_id, train_id, eval_id));
DELETE FROM experiments WHERE experiment NOT IN (SELECT experiment FROM cells);
DELETE FROM table_rows WHERE experiment NOT IN (SELECT experiment FROM cells);
DELETE FROM published WHERE experiment NOT IN (SELECT experiment FROM cells);
DELETE FROM step_metrics WHERE step % 20 != 0 AND metric NOT LIKE 'val/%';
UPDATE attempts SET host = '';
"""

# A row of episode_metrics spends four fifths of its bytes on its key. Here each distinct score
# is stored once, the commonest with the shortest ids, and a view gives the same rows back.
PACK_SCORES = """
CREATE TABLE scores (id INTEGER PRIMARY KEY, score REAL NOT NULL);
INSERT INTO scores (score)
SELECT value FROM episode_metrics GROUP BY value ORDER BY count(*) DESC, value;

CREATE TABLE score_lists (run_id TEXT, metric TEXT, ids TEXT, PRIMARY KEY (run_id, metric));
INSERT INTO score_lists
SELECT run_id, metric, json_group_array(id ORDER BY episode)
FROM episode_metrics JOIN scores ON score = value GROUP BY run_id, metric;

DROP TABLE episode_metrics;
CREATE VIEW episode_metrics AS
SELECT run_id, metric, CAST(item.key AS INTEGER) AS episode, score AS value
FROM score_lists, json_each(ids) AS item JOIN scores ON scores.id = item.value;
"""

# Likewise, each curve's run and name are stored once.
PACK_CURVES = """
CREATE TABLE curves (id INTEGER PRIMARY KEY, run_id TEXT, metric TEXT, UNIQUE (run_id, metric));
INSERT INTO curves (run_id, metric) SELECT DISTINCT run_id, metric FROM step_metrics ORDER BY 1, 2;

CREATE TABLE points (
  curve INTEGER, step INTEGER, value REAL, PRIMARY KEY (curve, step)) WITHOUT ROWID;
INSERT INTO points SELECT id, step, value FROM step_metrics JOIN curves USING (run_id, metric);

DROP TABLE step_metrics;
CREATE VIEW step_metrics AS
SELECT run_id, metric, step, value FROM curves JOIN points ON curve = id;
"""

# The views cannot take a new run's rows, so the run must be stopped before it starts.
WRITES = [
    "BEFORE INSERT ON runs",
    "BEFORE INSERT ON attempts",
    "BEFORE INSERT ON experiments",
    "BEFORE INSERT ON cells",
    "BEFORE INSERT ON plans",
    "INSTEAD OF INSERT ON episode_metrics",
    "INSTEAD OF DELETE ON episode_metrics",
    "INSTEAD OF INSERT ON step_metrics",
    "INSTEAD OF DELETE ON step_metrics",
]
REFUSE = """
CREATE TRIGGER read_only_{place} {write} BEGIN SELECT RAISE(ABORT,
  'the published record is read-only; copy it into a database of your own with `fsl merge`');
END
"""

STALE_CELLS = """
SELECT experiment || ', ' || row_label || ' / ' || column_label || ', seed ' || cell.seed
FROM cells AS cell
JOIN earlier.runs AS child ON child.id IN (train_id, eval_id)
JOIN earlier.runs AS was ON was.id = child.parent_id
JOIN main.runs AS now ON now.id = was.id
WHERE now.status = 'done' AND now.weights_hash != was.weights_hash
GROUP BY 1
"""


def stale_cells(working: Path, published: Path) -> list[str]:
    """Cells that started from a run which has since been done again, and ended with other bits."""
    with closing(sqlite3.connect(working)) as database:
        database.execute("ATTACH ? AS earlier", [str(published)])
        return [label for (label,) in database.execute(STALE_CELLS)]


def runs_of_no_commit(file: Path) -> list[str]:
    with closing(sqlite3.connect(file)) as database:
        rows = database.execute(
            "SELECT DISTINCT run_id FROM attempts WHERE dirty OR git_commit = ''"
        )
        return [run for (run,) in rows]


def copy(source: Path, target: Path) -> None:
    """Safe while runs write to `source`."""
    with closing(sqlite3.connect(source)) as database:
        database.execute("VACUUM INTO ?", [str(target)])


def strip(file: Path) -> None:
    with closing(sqlite3.connect(file)) as database:
        database.executescript(STRIP)
        for table in PARTS_OF_A_RUN:
            database.execute(f"DELETE FROM {table} WHERE run_id NOT IN (SELECT id FROM runs)")
        database.commit()


def pack(file: Path) -> None:
    """Leaves a smaller file that reads the same, and that fsl cannot add to."""
    with closing(sqlite3.connect(file)) as database:
        database.executescript(PACK_SCORES + PACK_CURVES)
        for place, write in enumerate(WRITES):
            database.execute(REFUSE.format(place=place, write=write))
        # Deleted rows would otherwise stay in the file's free pages.
        database.execute("VACUUM")
