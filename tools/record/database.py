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
DELETE FROM arrays;
DELETE FROM runs WHERE NOT EXISTS (
  SELECT 1 FROM cells WHERE id IN (pretrain_id, train_id, eval_id));
DELETE FROM experiments WHERE experiment NOT IN (SELECT experiment FROM cells);
DELETE FROM table_rows WHERE experiment NOT IN (SELECT experiment FROM cells);
DELETE FROM published WHERE experiment NOT IN (SELECT experiment FROM cells);
DELETE FROM step_metrics WHERE step % 20 != 0 AND metric NOT LIKE 'val/%';
UPDATE attempts SET host = '';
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
        # Deleted rows would otherwise stay in the file's free pages.
        database.execute("VACUUM")
