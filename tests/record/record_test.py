"""The committed record, and the tool that adds to it."""

import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from tools.record import database, findings
from tools.record.publish import PUBLISHED, WORKING, Publisher

PROGRAMS = [Path(argument).resolve() for argument in sys.argv[1:]]


def ask(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute(sql).fetchall()


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return sorted(connection.iterdump())


class CommittedRecordTest(unittest.TestCase):
    def test_reports_figure_and_readme_follow_from_the_database(self):
        for path, text in Publisher(Path.cwd(), *PROGRAMS).derived_files().items():
            with self.subTest(path):
                same = Path(path).read_bytes() == text.encode()
                self.assertTrue(same, "run `tools/bazel run //tools/record:publish`")

    def test_means_follow_from_the_episodes(self):
        rows = ask(
            PUBLISHED,
            "SELECT mean, avg(value), episodes, count(value) FROM run_metrics "
            "LEFT JOIN episode_metrics USING (run_id, metric) GROUP BY run_id, metric",
        )
        self.assertTrue(rows)
        for mean, average, episodes, count in rows:
            self.assertAlmostEqual(mean, average)
            self.assertEqual(episodes, count)

    def test_is_small_and_comes_from_commits(self):
        self.assertLess(Path(PUBLISHED).stat().st_size, 8e6)
        self.assertEqual(
            ask(PUBLISHED, "SELECT DISTINCT dirty, length(git_commit), host FROM attempts"),
            [(0, 40, "")],
        )
        self.assertEqual(ask(PUBLISHED, "SELECT count(*) FROM arrays"), [(0,)])
        paths = [line for line in dump(PUBLISHED) if re.search(r"""[ '"]/\w+/""", line)]
        self.assertEqual(paths, [])

    def test_each_headline_is_a_claim_of_its_table(self):
        for experiment, column, claim in findings.HEADLINES:
            table = Path(f"experiments/{experiment.replace('_', '/')}.textproto").read_text()
            self.assertIn(f'text: "{claim}"', table)
            self.assertIn(f'label: "{column}"', table)


class PublishingTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.unpacked = Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "fsl.db")
        Publisher(Path.cwd(), *PROGRAMS).ask("merge", PUBLISHED, f"--db={cls.unpacked}")

    def setUp(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="it's here ")))
        self.publisher = Publisher(root, *PROGRAMS)
        self.published, self.working = root / PUBLISHED, root / WORKING
        self.working.parent.mkdir(parents=True)
        shutil.copyfile(PUBLISHED, self.published)
        shutil.copyfile(self.unpacked, self.working)

    def change(self, file, sql):
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(sql)

    def test_adds_new_cells_and_keeps_old_ones(self):
        self.change(self.published, "DELETE FROM cells WHERE seed = 0")
        self.change(self.working, "DELETE FROM cells WHERE seed != 0")
        self.publisher.add_finished_cells()
        self.assertEqual(dump(self.published), dump(PUBLISHED))

    def test_leaves_no_trace_of_hosts_paths_pictures_or_other_runs(self):
        self.change(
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
            VALUES ('PRIVATE', 'small', 'missing', '', '', '', '', '', '', 1, 0, ''),
                   ('PRIVATE', 'demo', 'done', '', '', '', '', '', '', 1, 0, '');
            """,
        )
        self.publisher.add_finished_cells()
        self.assertFalse(b"PRIVATE" in self.published.read_bytes())
        self.assertEqual(dump(self.published), dump(PUBLISHED))

    def test_packing_keeps_every_bit_of_every_score(self):
        self.change(self.working, "UPDATE episode_metrics SET value = -value / 7 WHERE episode < 9")
        scores = "SELECT * FROM episode_metrics ORDER BY 1, 2, 3"
        before = ask(self.working, scores)
        database.pack(self.working)
        self.assertTrue(before)
        self.assertTrue(ask(self.working, scores) == before)

    def test_packing_keeps_every_point_of_every_curve(self):
        self.change(self.working, "UPDATE step_metrics SET value = NULL WHERE step = 20")
        points = "SELECT * FROM step_metrics ORDER BY 1, 2, 3"
        before = ask(self.working, points)
        database.pack(self.working)
        self.assertIn(None, [value for *_, value in before])
        self.assertTrue(ask(self.working, points) == before)

    def test_packed_episodes_compare_as_integers(self):
        query = "SELECT count(*) FROM episode_metrics WHERE episode = '3'"
        self.assertNotEqual(ask(self.working, query), [(0,)])
        self.assertEqual(ask(self.published, query), ask(self.working, query))

    def test_a_run_into_the_record_is_refused_at_its_start(self):
        config = self.publisher.root / "run.textproto"
        config.write_text("dataset: 'demo' train { steps: 1 } eval { episodes: 2 }")
        self.assert_read_only("train", config)

    def test_a_merge_into_the_record_is_refused(self):
        self.change(self.working, "UPDATE cells SET seed = seed + 100")
        self.assert_read_only("merge", self.working)

    def assert_read_only(self, *arguments):
        command = [PROGRAMS[0], *arguments, f"--db={self.published}"]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertRegex(done.stderr, "published.db: .* read-only; .*fsl merge")
        self.assertEqual(done.returncode, 2)
        self.assertTrue(self.published.read_bytes() == Path(PUBLISHED).read_bytes())

    def assert_refused(self, sql, message):
        self.change(self.working, sql)
        with self.assertRaisesRegex(SystemExit, message):
            self.publisher.add_finished_cells()
        self.assertTrue(self.published.read_bytes() == Path(PUBLISHED).read_bytes())

    def test_refuses_cells_whose_pretraining_has_changed(self):
        self.assert_refused(
            "UPDATE runs SET weights_hash = 'f' WHERE stage = 'pretrain'",
            "mlmt_figure3, FEAT / mini 1-shot, seed 0",
        )

    def test_refuses_runs_of_uncommitted_code(self):
        self.assert_refused("UPDATE attempts SET dirty = 1", "uncommitted code")

    def test_refuses_a_second_protocol(self):
        self.assert_refused("UPDATE cells SET variant = 'other'", "several protocols")


class FindingsTest(unittest.TestCase):
    def row(self, **changes):
        return {
            **dict(
                zip(["experiment", "column_label", "claim"], findings.HEADLINES[0], strict=True)
            ),
            **{"scale": "small", "variant": "", "data_fingerprints": "a", "metric": "accuracy"},
            **{"verdict": "supported", "row_label": "A", "than": "B", "published": "2.51"},
            **{"effect": "-0.5", "low": "-0.75", "high": "-0.25", "seeds": "3"},
            **{"confidence": "0.98333", "failed_seeds": "0"},
            **changes,
        }

    def test_table_gives_the_effect_its_half_width_and_confidence(self):
        lines = findings.table(findings.choose([self.row()])).splitlines()
        self.assertIn("| supported | A over B | -0.50 ± 0.25 (98.3%) | +2.51 |", lines[2])
        self.assertIn("| not yet run |", lines[3])

    def test_too_few_seeds_are_named_and_not_drawn(self):
        chosen = findings.choose([self.row(verdict="no verdict", seeds="1")])
        self.assertIn("| none yet: 1 of 3 seeds | A over B | -0.50 |", findings.table(chosen))
        self.assertNotIn("-0.5", findings.figure(chosen))

    def test_failed_seeds_are_named(self):
        for row, verdict in [
            (self.row(failed_seeds="1"), "| supported (some seeds failed) |"),
            (self.row(failed_seeds="3", effect=""), "| none (some seeds failed) |"),
        ]:
            self.assertIn(verdict, findings.table(findings.choose([row])).splitlines()[2])

    def test_refuses_to_mix_data_sets(self):
        with self.assertRaisesRegex(SystemExit, "several protocols"):
            findings.choose([self.row(), self.row(data_fingerprints="b")])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
