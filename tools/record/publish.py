"""Adds finished cells to results/published.db, and rewrites all that follows from it."""

import csv
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools.record import database, findings

WORKING = "results/record/fsl.db"
PUBLISHED = "results/published.db"
CLAIMS = ["--format=csv", "--claims"]
REPORTS = {
    "results/report.md": [],
    "results/cells.csv": ["--format=csv"],
    "results/claims.csv": CLAIMS,
}
EXAMPLE = """SELECT row_label, backbone, seeds, round(mean, 2) AS accuracy, round(seed_sd, 2) AS sd
  FROM cell_results WHERE experiment = 'mlmt_figure3' ORDER BY row_label"""


@dataclass
class Publisher:
    root: Path
    fsl: Path
    gnuplot: Path

    def ask(self, *arguments: str | Path) -> str:
        command = [self.fsl, *arguments]
        return subprocess.check_output(command, encoding="utf-8")

    def headlines(self, file: Path) -> list[findings.Finding]:
        claims = self.ask("report", f"--db={file}", *CLAIMS)
        return findings.choose(list(csv.DictReader(claims.splitlines())))

    def add_finished_cells(self) -> None:
        published = self.root / PUBLISHED
        with tempfile.TemporaryDirectory(dir=published.parent) as folder:
            draft = Path(folder, "draft.db")
            database.copy(self.root / WORKING, draft)
            if published.exists():
                # Before the merge, which gives one ending of a run another id.
                if stale := database.stale_cells(draft, published):
                    raise SystemExit(
                        f"{WORKING}: a run was done again and ended with other bits, so these "
                        "cells no longer pair with new ones. Run their parts again.\n  "
                        + "\n  ".join(stale)
                    )
                self.ask("merge", published, f"--db={draft}")
            database.strip(draft)
            if runs := database.runs_of_no_commit(draft):
                raise SystemExit(
                    f"{WORKING}: these runs come from uncommitted code. Commit, move the "
                    "folder away, and run their parts again.\n  " + "\n  ".join(runs)
                )
            database.pack(draft)
            self.headlines(draft)  # Refuses a mix of protocols.
            draft.replace(published)

    def derived_files(self) -> dict[str, str]:
        """The text of every file that follows from the published database, by its path."""
        source = f"--db={self.root / PUBLISHED}"
        files = {path: self.ask("report", source, *flags) for path, flags in REPORTS.items()}
        chosen = self.headlines(self.root / PUBLISHED)
        files["results/findings.svg"] = subprocess.check_output(
            [self.gnuplot, "--default-settings", "/dev/stdin"],
            input=findings.figure(chosen),
            encoding="utf-8",
            env={"LC_ALL": "C.UTF-8"},
        )
        command = f'tools/bazel run //tools:fsl -- query --db={PUBLISHED} "\n  {EXAMPLE}"'
        example = f"```console\n$ {command}\n{self.ask('query', source, EXAMPLE)}```\n"
        readme = (self.root / "README.md").read_text(encoding="utf-8")
        readme = fill(readme, "example", example)
        files["README.md"] = fill(readme, "findings", findings.table(chosen))
        return files


def fill(page: str, block: str, text: str) -> str:
    """Puts `text` between a block's two comments."""
    start, end = f"<!-- {block}, from {PUBLISHED} -->\n", "<!-- end -->"
    pattern = f"(?s){re.escape(start)}.*?{end}"
    page, count = re.subn(pattern, lambda _: f"{start}\n{text}\n{end}", page)
    if count != 1:
        raise SystemExit(f"README.md must have the lines {start.strip()} and {end} once.")
    return page


def main() -> None:
    fsl, gnuplot = (Path(argument).resolve() for argument in sys.argv[1:])
    publisher = Publisher(Path(os.environ["BUILD_WORKSPACE_DIRECTORY"]), fsl, gnuplot)
    if (publisher.root / WORKING).exists():
        publisher.add_finished_cells()
    for path, text in publisher.derived_files().items():
        (publisher.root / path).write_text(text, encoding="utf-8", newline="")
        print(path)


if __name__ == "__main__":
    main()
