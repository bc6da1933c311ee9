"""The committed record, and `fsl publish`. Python's own SQLite reads what it writes."""

import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

FSL = Path(sys.argv[1]).resolve()
PUBLISHED = Path("results/published.db")
RUNS_TABLES = ["attempts", "library_versions", "departures", "run_metrics"]
LONG_TABLES = ["episode_metrics", "step_metrics"]
TABLES = ["runs", "cells", "plans", "experiments", "published", *RUNS_TABLES, *LONG_TABLES]


def fsl(*arguments):
    return subprocess.run([FSL, *arguments], capture_output=True, text=True)


def ask(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute(sql).fetchall()


def change(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(sql)


def rows(file, tables=TABLES):
    return {table: set(ask(file, f"SELECT * FROM {table}")) for table in tables}


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="it's here ")))
        self.record, self.working = self.folder / "published.db", self.folder / "fsl.db"
        self.page = self.folder / "README.md"

    def publish(self, *flags, refusal=None):
        before = self.record.read_bytes() if self.record.exists() else None
        done = fsl("publish", self.folder, f"--db={self.working}", *flags)
        self.assertEqual(done.returncode, 2 if refusal else 0, done.stderr)
        if refusal:
            self.assertRegex(done.stderr, refusal)
            self.assertTrue(before == (self.record.read_bytes() if before else None))
        return done.stderr


class CommittedRecordTest(Scratch):
    def test_reports_figure_and_readme_follow_from_the_database(self):
        shutil.copyfile(PUBLISHED, self.record)
        shutil.copyfile("README.md", self.page)
        self.publish(f"--page={self.page}")
        made = ["report.md", "cells.csv", "claims.csv", "findings.svg"]
        for path in [Path("README.md"), *(Path("results", name) for name in made)]:
            same = path.read_bytes() == (self.folder / path.name).read_bytes()
            self.assertTrue(same, f"{path}: publish again, as docs/findings.md says")

    def test_a_claim_is_called_tuned_though_its_trials_measured_another_metric(self):
        report = fsl("report", "audit_llc", f"--db={PUBLISHED}").stdout
        self.assertRegex(report, r"LLC is more consistent than MAML .*; tuned ")

    def test_means_follow_from_the_episodes(self):
        found = ask(
            PUBLISHED,
            "SELECT mean, average, episodes, count FROM run_metrics LEFT JOIN "
            "(SELECT run_id, metric, avg(value) AS average, count(*) AS count "
            "FROM episode_metrics GROUP BY 1, 2) USING (run_id, metric)",
        )
        self.assertTrue(found)
        for mean, average, episodes, count in found:
            self.assertAlmostEqual(mean, average)
            self.assertEqual(episodes, count)

    def test_is_small_and_comes_from_commits(self):
        self.assertLess(PUBLISHED.stat().st_size, 25e6)
        self.assertEqual(
            ask(PUBLISHED, "SELECT DISTINCT dirty, length(git_commit), host FROM attempts"),
            [(0, 40, "")],
        )
        self.assertEqual(ask(PUBLISHED, "SELECT count(*) FROM cells WHERE scale = 'demo'"), [(0,)])
        text = repr(rows(PUBLISHED, [table for table in TABLES if table not in LONG_TABLES]))
        self.assertEqual(re.findall(r"""[ '"]/\w+/""", text), [])

    def test_the_program_has_the_version_to_cite(self):
        version = re.search(r"(?m)^version: (.*)", Path("CITATION.cff").read_text())[1]
        self.assertTrue(fsl("--version").stdout.startswith(f"fsl {version}, "))

    def test_the_methods_table_follows_from_the_entries(self):
        self.assertIn(fsl("list", "methods").stdout + "\n", Path("docs/methods.md").read_text())

    def test_each_compact_form_opens_whole(self):
        tables = set(TABLES) - {"plans"}  # the first has those of cells that it lacks
        for form in "12":
            self.record.unlink(missing_ok=True)
            self.working = Path(f"tests/tracking/compact{form}.db").resolve()
            self.publish()
            self.assertEqual(len(rows(self.record)["episode_metrics"]), 2000)
            self.assertTrue(rows(self.record, tables) == rows(self.working, tables))


class PublishingTest(Scratch):
    @classmethod
    def setUpClass(cls):
        """Two of the record's tables, as a working database."""
        cls.unpacked = Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "fsl.db")
        fsl("merge", PUBLISHED, f"--db={cls.unpacked}").check_returncode()
        kept = "('audit_llc', 'mlmt_table2')"
        for table in ["cells", "plans", "experiments", "table_rows", "published"]:
            change(cls.unpacked, f"DELETE FROM {table} WHERE experiment NOT IN {kept}")
        used = "SELECT 1 FROM cells WHERE id IN (pretrain_id, train_id, eval_id)"
        change(cls.unpacked, f"DELETE FROM runs WHERE NOT EXISTS ({used})")
        for table in RUNS_TABLES + LONG_TABLES:
            change(cls.unpacked, f"DELETE FROM {table} WHERE run_id NOT IN (SELECT id FROM runs)")

    def setUp(self):
        super().setUp()
        shutil.copyfile(self.unpacked, self.working)

    def test_adds_new_cells_and_keeps_old_ones(self):
        for seeds in ["seed = 0", "seed != 0"]:
            shutil.copyfile(self.unpacked, self.working)
            change(self.working, f"DELETE FROM cells WHERE {seeds}")
            self.publish()
        self.assertTrue(rows(self.record) == rows(self.unpacked))

    def test_leaves_no_trace_of_hosts_paths_pictures_or_other_runs(self):
        change(
            self.working,
            """
            UPDATE attempts SET host = 'PRIVATE';
            INSERT INTO arrays SELECT id, 'pixels', '[]', 'PRIVATE' FROM runs;
            INSERT INTO step_metrics SELECT id, 'PRIVATE', 7, 0 FROM runs;
            INSERT INTO runs (id, stage, summary, seed, dataset, data_fingerprint,
                              numerics_version, status, config)
            VALUES ('PRIVATE', 'train', '', 0, '', '', 1, 'running', '');
            INSERT INTO departures VALUES ('PRIVATE', 0, '');
            INSERT INTO experiments VALUES ('PRIVATE', '', '', '', '');
            INSERT INTO plans VALUES ('PRIVATE', '', '', '', '', 1, '', '', '');
            INSERT INTO cells (experiment, scale, status, row_label, column_label, variant,
              dataset, data_fingerprint, benchmark, numerics_version, seed, message)
            VALUES ('PRIVATE', 'small', 'missing', '', '', '', '', '', '', 1, 0, '');
            """,
        )
        self.publish()
        self.assertFalse(b"PRIVATE" in self.record.read_bytes())
        self.assertTrue(rows(self.record) == rows(self.unpacked))

    def test_keeps_every_bit_of_every_score_and_point(self):
        change(self.working, "UPDATE episode_metrics SET value = -value / 7 WHERE episode < 9")
        change(self.working, "DELETE FROM episode_metrics WHERE episode > 576")
        change(self.working, "UPDATE step_metrics SET value = NULL WHERE step = 20")
        change(self.working, r"""UPDATE runs SET config = config || '# "é\n\\",' WHERE seed = 1""")
        self.publish()
        self.assertTrue(rows(self.record) == rows(self.working))
        query = "SELECT count(*) FROM episode_metrics WHERE episode = '3'"
        self.assertNotEqual(ask(self.working, query), [(0,)])
        self.assertEqual(ask(self.record, query), ask(self.working, query))

    def test_the_record_is_read_only(self):
        self.publish()
        before = self.record.read_bytes()
        config = self.folder / "run.textproto"
        config.write_text("dataset: 'demo' train { steps: 1 } eval { episodes: 2 }")
        change(self.working, "UPDATE cells SET seed = seed + 100")
        for arguments in [("train", config), ("merge", self.working)]:
            done = fsl(*arguments, f"--db={self.record}")
            self.assertRegex(done.stderr, "published.db: .* read-only; .*fsl merge")
            self.assertEqual(done.returncode, 2)
        self.assertTrue(self.record.read_bytes() == before)

    def test_refuses_runs_that_ended_otherwise_than_in_the_record(self):
        self.publish()
        change(self.working, "UPDATE runs SET weights_hash = 'f' WHERE stage = 'pretrain'")
        self.publish(refusal="ended with other bits")

    def test_never_replaces_a_working_database(self):
        shutil.copyfile(self.working, self.record)
        self.publish(refusal="is a working database")

    def test_warns_of_uncommitted_code(self):
        change(self.working, "UPDATE attempts SET dirty = 1")
        self.assertIn("uncommitted code", self.publish())

    def findings(self, text="<!-- fsl findings -->\nold<!-- end -->", refusal=None):
        self.page.write_text(f"Mine\n{text}\nMore\n")
        self.publish(f"--page={self.page}", refusal=refusal)
        return re.sub(" +", " ", self.page.read_text())

    def test_a_page_lists_the_claims_that_have_a_verdict(self):
        change(
            self.working,
            "UPDATE cells SET status = 'failed', eval_id = NULL "
            "WHERE seed > 0 AND experiment = 'mlmt_table2'",
        )
        page = self.findings()
        self.assertRegex(page, r"LLC is more consistent .* \| \+12.70 \| \+\d+.\d\d ± .* 84 px")
        self.assertNotRegex(page, "MLMT|centred|old")
        self.assertRegex(page, r"(?s)^Mine\n.*<!-- end -->\nMore\n$")

    def test_a_block_without_its_end_costs_no_text(self):
        text = "<!-- fsl findings -->\nProse\n<!-- fsl findings --><!-- end -->"
        self.assertIn("Prose", self.findings(text, refusal="lacks its"))

    def test_a_figure_goes_with_its_last_verdict(self):
        (self.folder / "findings.svg").write_text("old")
        change(self.working, "DELETE FROM cells WHERE seed > 0")
        self.publish()
        self.assertFalse((self.folder / "findings.svg").exists())

    def test_a_page_takes_no_findings_from_a_demo(self):
        change(self.working, "UPDATE cells SET scale = 'demo'")
        self.findings(refusal="no claim has a verdict")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
