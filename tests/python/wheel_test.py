"""The installed package, beside the fsl command and TensorBoard."""

import csv
import io
import os
import pickle
import struct
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import fsl

SOURCES = Path(os.environ["SOURCES"])
TABLE = """
base { config { dataset: "tints" backbone { conv4 { width: 8 } } eval { episodes: 20 }
                train { steps: 4 validation { times: 2 episodes: 3 } } } }
column { label: "1-shot" }
row { label: "Ours" layer {} }
claim { text: "An oracle wins" compare { row: "Oracle (imported)" than: "Ours" } }
"""


def command(*arguments):
    return subprocess.check_output([SOURCES / "tools/fsl", *arguments], text=True)


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(command(*arguments))))


def setUpModule():
    os.environ["FSL_DATA_DIR"] = str(Path("data").absolute())
    random = np.random.default_rng(0)
    for split in ("train", "val", "test"):
        images = random.normal(120, 5, (6, 1, 1, 1, 3)) + random.normal(0, 30, (6, 20, 16, 16, 3))
        for label, pictures in enumerate(images.clip(0, 255).astype(np.uint8)):
            folder = Path("tints", split, f"hue_{split[1]}{label}")
            folder.mkdir(parents=True)
            for i, picture in enumerate(pictures):
                header = struct.pack("<2sI4xIIiiHH24x", b"BM", 822, 54, 40, 16, 16, 1, 24)
                (folder / f"{i}.bmp").write_bytes(header + picture.tobytes())
    command("data", "import", "tints", "--name=tints", "--size=16")
    Path("own.textproto").write_text(TABLE)
    command("run", "own.textproto", "--scale=small", "--seeds=0,1,2")


class WheelTest(unittest.TestCase):
    def setUp(self):
        self.pack, self.results = fsl.Pack("tints"), fsl.Results()
        self.test = self.pack.test_episodes(20)
        self.right = np.stack([np.eye(5)[e.query_labels] for e in self.test])
        self.ours = self.results.frame().query("row_label == 'Ours' and seed == 0").run_id.item()

    def test_the_episodes_are_those_of_the_command(self):
        listed = rows("episodes", "export", self.ours, "--images=images.npy")
        expected = np.load("images.npy")[[int(row["image"]) for row in listed]]
        copy = pickle.loads(pickle.dumps(self.test))
        loader = torch.utils.data.DataLoader(copy, batch_size=None, num_workers=1)
        self.assertTrue(
            (torch.cat([x for e in loader for x in (e.support, e.query)]).numpy() == expected).all()
        )
        labels = [int(y) for e in self.test for y in (*e.support_labels, *e.query_labels)]
        self.assertEqual(labels, [int(row["label"]) for row in listed])

    def test_training_and_validation_meet_the_same_episodes_too(self):
        # At a rate of 0 the exported weights are those of every step.
        Path("still.textproto").write_text(
            'dataset: "tints" input { normalization: HALF } '
            "backbone { conv4 { width: 8 } frozen_batch_norm: true } "
            "learner { temperature: 1e-4 } objective { episodic { tasks: 2 } } "
            "eval { episodes: 2 } "
            "train { seed: 7 steps: 3 optimizer { rate: 0 } validation { times: 1 episodes: 9 } }"
        )
        run = command("train", "still.textproto", "--db=still/fsl.db").split()[1]
        curves = fsl.Results("still/fsl.db").frame("SELECT * FROM step_metrics")
        features = np.zeros((360, 8))
        numbers = self.pack.classes("all")
        for row in rows("embed", "tints", f"--model={run}", "--db=still/fsl.db"):
            _, name, file = row.pop("file").split("/")
            picture = np.frombuffer(
                next(Path("tints").glob(f"*/{name}/{file}")).read_bytes()[-768:], np.uint8
            )
            same = (
                self.pack.images(numbers[name])[:, ::-1, :, ::-1].reshape(20, -1) == picture
            ).all(1)
            features[numbers[name][same.argmax()]] = list(map(float, row.values()))
        labels = torch.arange(5).repeat_interleave(15)

        def logits(episodes):
            drawn = [
                [torch.tensor(features[n]) for n in episodes.numbers(i)]
                for i in range(len(episodes))
            ]
            return [-torch.cdist(query, support).square() / 1e-4 for support, query in drawn]

        train = logits(self.pack.train_episodes(3, seed=7, tasks=2))
        losses = np.reshape(
            [torch.nn.functional.cross_entropy(x, labels) for x in train], (3, 2)
        ).mean(1)
        np.testing.assert_allclose(curves.query("metric == 'loss/total'").value, losses, rtol=1e-3)
        accuracy = np.mean(
            [
                (x.argmax(1) == labels).double().mean()
                for x in logits(self.pack.validation_episodes(9))
            ]
        )
        self.assertAlmostEqual(
            curves.query("metric == 'val/accuracy'").value.item(), 100 * accuracy, 3
        )

    def test_a_recorded_row_joins_a_table_and_its_claims(self):
        for seed in range(3):
            run = self.results.record(
                "Oracle",
                self.test,
                torch.tensor(self.right, requires_grad=True),
                seed=seed,
                settings={"rate": 0.1},
                curves={"loss/total": [3, 2], "val/accuracy": {2: 90}},
                table="own",
            )
        verdict = self.results.verdict("Oracle", "Ours", self.test)
        ours = self.results.frame().query("row_label == 'Ours'")["mean"].mean()
        self.assertEqual((verdict.verdict, verdict.seeds, verdict.episodes), ("supported", 3, 20))
        self.assertAlmostEqual(verdict.difference, 100 - ours)
        self.assertEqual(
            rows("report", "own", "--format=csv", "--claims")[0]["verdict"], "supported"
        )
        self.assertRegex(command("show", run), r"(?s)val/accuracy.*rate: 0\.1")
        with self.assertRaisesRegex(ValueError, "other settings"):
            self.results.record("Oracle", self.test, self.right, seed=3)
        with self.assertRaisesRegex(ValueError, "take one of: .*Ours"):
            self.results.verdict("Oracle", "Theirs", self.test)

    def test_no_record_displaces_another(self):
        longer = self.pack.test_episodes(30)
        for seed in range(3):
            self.results.record(
                "Ours",
                self.test,
                self.right,
                seed=seed,
                settings={"seed": seed},
                curves={"x": [1]},
                table="own",
            )
        self.assertGreater(self.results.verdict("Ours", "Ours", self.test).difference, 0)
        logits = [self.right[0]] * 30
        with self.assertRaisesRegex(ValueError, "other settings or episodes"):
            self.results.record("Ours", longer, logits, table="own")
        with self.assertRaisesRegex(ValueError, "another mark"):
            self.results.record("Ours", self.test, self.right, may_have_seen_test_classes=True)
        self.results.record("Ours", self.test, self.right)
        self.results.record("Ours", longer, logits)
        self.assertEqual(self.results.verdict("Ours", "Ours", self.test).seeds, 3)
        self.results.record("Ours", self.test, self.right, seed=5, settings={"a": 1}, replace=True)
        self.assertEqual(
            len(self.results.frame("SELECT * FROM step_metrics WHERE metric = 'x'")), 3
        )

    def test_bad_logits_record_nothing(self):
        results, spoilt = fsl.Results("none.db"), self.right.copy()
        spoilt[3, 0, 0] = np.nan
        for logits, cause in [
            (self.right[1:], "19 episodes, not 20"),
            (self.right.transpose(0, 2, 1), r"shape \(5, 75\)"),
            (spoilt, "episode 3 have NaN"),
        ]:
            with self.assertRaisesRegex(ValueError, cause):
                results.record("Bad", self.test, logits)
        with self.assertRaisesRegex(ValueError, "no cell of the table"):
            results.record("Bad", self.test, self.right, table="table1_mini")
        with self.assertRaisesRegex(ValueError, "validation episodes"):
            results.record("Bad", self.pack.validation_episodes(20), self.right)
        self.assertFalse(results.path.exists())
        with self.assertRaisesRegex(ValueError, "6 test classes"):
            self.pack.test_episodes(ways=7)
        with self.assertRaises(FileNotFoundError):
            fsl.Pack("absent")

    def test_it_holds_the_published_record_and_its_types(self):
        self.assertIn("table1_mini", set(fsl.Results(fsl.PUBLISHED).frame().experiment))
        self.assertTrue(fsl.PUBLISHED.with_name("_core.pyi").exists())
        ours = [
            line
            for line in Path("/proc/self/maps").read_text().splitlines()
            if "/fsl/libs/" in line
        ]
        self.assertTrue(ours)
        self.assertFalse([line for line in ours if "torch" in line.rpartition("/")[2]])

    def test_the_example_ends_with_a_verdict(self):
        example = SOURCES / "fsl/python/examples/protonet.py"
        said = subprocess.check_output(
            [sys.executable, "-I", example, "tints", "Ours", "5", "20"], text=True
        )
        self.assertRegex(
            said, r"3 seeds and 20 episodes\nAbove it: (supported|contradicted|inconclusive)\n$"
        )

    def test_tensorboard_reads_an_export(self):
        command("export", self.ours, "--out=logs")
        training, test = (
            EventAccumulator(str(next(Path("logs").glob(f"{s} *")))).Reload()
            for s in ("train", "eval")
        )
        stored = self.results.frame(
            "SELECT step, value FROM step_metrics JOIN runs ON run_id = parent_id "
            f"WHERE id = '{self.ours}' AND metric = 'loss/total'"
        )
        np.testing.assert_allclose(
            [(e.step, e.value) for e in training.Scalars("loss/total")], stored, rtol=1e-6
        )
        self.assertEqual(len(stored), 4)
        self.assertIn(b"tints", training.Tensors("config")[0].tensor_proto.string_val[0])
        mean = self.results.frame().query(f"run_id == '{self.ours}'")["mean"].item()
        self.assertAlmostEqual(test.Scalars("eval/accuracy")[0].value, mean, 4)


if __name__ == "__main__":
    unittest.main()
