"""Times fsl's commands on a database of 10,000 runs and 10 million step metrics.

SEED is a database in which table1_mini has run. A copy of it is filled up with made-up
rows: each of that table's trainings grows to 10,000 steps and each evaluation to 2,000
episodes, and further runs and cells make up the rest.
"""

import argparse
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

FILL = """
CREATE TEMP TABLE number (n INTEGER PRIMARY KEY);
WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c WHERE n < 10000)
INSERT INTO number SELECT n FROM c;

INSERT OR IGNORE INTO step_metrics SELECT run_id, metric, n, 1 + sin(n)
FROM (SELECT DISTINCT run_id, metric FROM step_metrics WHERE metric GLOB 'loss/*')
CROSS JOIN number;
INSERT OR IGNORE INTO episode_metrics SELECT run_id, metric, n - 1, mean + sin(random())
FROM run_metrics CROSS JOIN number WHERE n <= 2000;

CREATE TEMP TABLE extra AS SELECT n, lower(hex(randomblob(8))) AS id FROM number
WHERE n <= 10000 - (SELECT count(*) FROM runs);
INSERT INTO runs (id, stage, summary, seed, dataset, data_fingerprint, numerics_version, status,
                  config)
SELECT extra.id, stage, summary, n, dataset, data_fingerprint, numerics_version, status, config
FROM extra, (SELECT * FROM runs WHERE stage = 'train' LIMIT 1);
INSERT INTO cells (experiment, row_label, column_label, scale, variant, dataset, data_fingerprint,
                   benchmark, numerics_version, seed, status, message, train_id)
SELECT 'other' || (n % 100), 'row', 'column', 'demo', '', 'demo', 'f', '', 1, n, 'failed', '', id
FROM extra;
INSERT INTO step_metrics SELECT id, 'loss/total', number.n, 1 + sin(number.n)
FROM (SELECT id FROM extra ORDER BY id) CROSS JOIN number
WHERE number.n <= 1 + (10000000 - (SELECT count(*) FROM step_metrics))
                    / (SELECT count(*) FROM extra);
"""
SIZES = "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM step_metrics)"
LONGEST = "SELECT run_id FROM step_metrics GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsl", help="the program, such as bazel-bin/tools/fsl")
    parser.add_argument("seed", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = shutil.copy(arguments.seed, folder)
        database = sqlite3.connect(file)
        database.executescript(FILL)
        print("{:,} runs, {:,} step metrics".format(*database.execute(SIZES).fetchone()))
        (run,) = database.execute(LONGEST).fetchone()
        database.close()
        report = ["report", "table1_mini"]
        for words in (["--help"], ["runs"], ["show", run], report, [*report, "--format=html"]):
            times = [seconds([arguments.fsl, *words, f"--db={file}"]) for _ in range(5)]
            print(f"{statistics.median(times):.2f} s  fsl {' '.join(words)}")


if __name__ == "__main__":
    main()
