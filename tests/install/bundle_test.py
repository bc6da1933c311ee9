"""Unpacks //tools:bundle, and runs it with an empty environment."""

import json
import os
import re
import subprocess
import sys
import tarfile
import unittest
from pathlib import Path

HOME = Path(os.environ["TEST_TMPDIR"]).resolve()
BUNDLE = HOME / "another place" / "fsl"
GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|dl|m|pthread|resolv|rt|util))\.so\.\d")
SHORT = "--set=pretrain { epochs: 1 } train { steps: 2 } eval { episodes: 4 allow_collapse: true }"


def setUpModule():
    with tarfile.open("tools/fsl.tar") as archive:
        archive.extractall(BUNDLE.parent, filter="data")


class BundleTest(unittest.TestCase):
    def libraries(self, loader_log):
        """Their names. Once the launcher's shell has gone, all but glibc's must be the bundle's."""
        after_shell = loader_log.rpartition("transferring control: bash")[2]
        loaded = [Path(file) for file in re.findall(r"calling init: (.+)", after_shell)]
        inside = [file for file in loaded if file.resolve().is_relative_to(BUNDLE)]
        self.assertTrue(inside)
        self.assertEqual([f for f in loaded if f not in inside and not GLIBC.match(f.name)], [])
        return [file.name for file in inside]

    def call(self, program, *arguments):
        """The output of a program, and the names of the bundle's libraries that it loads."""
        done = subprocess.run(
            [BUNDLE / program, *arguments],
            cwd=HOME,
            env={"PATH": "/usr/bin:/bin", "HOME": str(HOME), "LD_DEBUG": "libs"},
            capture_output=True,
            text=True,
        )
        messages = re.sub(r"(?m)^ *\d+:\t.*\n", "", done.stderr)
        self.assertEqual(done.returncode, 0, messages)
        return done.stdout, self.libraries(done.stderr)

    def test_runs_a_table_and_reports_it(self):
        table, _ = self.call("bin/table1_mini", SHORT)
        self.assertRegex(table, r"LLC.*\d+\.\d\d ± ")
        self.assertTrue("data:image/svg" in self.call("bin/fsl", "report", "--format=html")[0])

    def test_draws_with_its_own_font(self):
        self.call("bin/llc_figure4", SHORT, "--db=figure/fsl.db", "--only=LLC")
        self.assertTrue(list((HOME / "figure/figures").glob("*.pdf")))
        done = subprocess.run(
            [BUNDLE / "plot/gnuplot", "-e", "set terminal pdfcairo; plot x"],
            env={"FC_DEBUG": "1", "LD_DEBUG": "libs"},
            capture_output=True,
            check=True,
        )
        self.assertTrue(bytes(BUNDLE / "plot/DejaVuSans.ttf") in done.stdout)
        self.libraries(done.stderr.decode())

    def test_decodes_pictures(self):
        vips = Path(sys.executable).resolve().with_name("vips")
        for i, name in enumerate(["png", "jpg", "avif", "bmp"]):
            (HOME / "pictures" / name).mkdir(parents=True)
            for seed in [f"{i}0", f"{i}1"]:
                picture = HOME / "pictures" / name / f"{seed}.{name}"
                noise = HOME / "noise.v"
                subprocess.run([vips, "gaussnoise", noise, "32", "32", "--seed", seed], check=True)
                subprocess.run([vips, "cast", noise, picture, "uchar"], check=True)
        _, libraries = self.call("bin/fsl", "data", "import", "pictures", "--name=own")
        self.assertIn("vips-heif.so", libraries)
        info = json.loads(self.call("bin/fsl", "data", "info", "own", "--json")[0])
        self.assertEqual(info["images"], 8)
        model = Path("tests/hub/samples/dinov2").absolute()
        folders = ["--support=pictures", "--query=pictures", "--out=page.html"]
        labels, _ = self.call("bin/fsl", "predict", f"--model={model}", *folders)
        self.assertEqual(len(labels.splitlines()), 9)

    def test_reports_the_published_record(self):
        report, _ = self.call("bin/fsl", "report", f"--db={BUNDLE}/results/published.db")
        stored = (BUNDLE / "results/report.md").read_text(encoding="utf-8")
        figure = "![Our gains and the published ones](findings.svg)\n\n"
        self.assertEqual(report, stored.replace(figure, ""))

    def test_has_its_libraries_licences(self):
        for package in ("libtorch", "libvips", "mkl", "gnuplot"):
            [folder] = BUNDLE.glob(f"licences/{package}-[0-9]*")
            self.assertGreater(len(list(folder.iterdir())), 1, package)

    def test_names_its_version(self):
        self.assertRegex(self.call("bin/fsl", "--version")[0], r"^fsl .*numerics version \d+")


if __name__ == "__main__":
    unittest.main()
