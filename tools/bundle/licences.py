"""Usage: licences.py FOLDER PREFIX FILE...

Copies the licences of the conda packages of PREFIX that the files come from.
"""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path


def copy_licences(folder: Path, prefix: Path, files: Iterable[Path]) -> None:
    used = {file.resolve() for file in files}
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        if used.isdisjoint(prefix / file for file in package["files"]):
            continue
        own = folder / f"{package['name']}-{package['version']}"
        own.mkdir(parents=True, exist_ok=True)
        info = Path(package["extracted_package_dir"]) / "info"
        if (info / "licenses").exists():
            shutil.copytree(info / "licenses", own, dirs_exist_ok=True)
        about = json.loads((info / "about.json").read_text(encoding="utf-8"))
        (own / "ABOUT").write_text(
            f"Licence: {package['license']}\nHome: {about.get('home', '')}\n"
            f"Build: conda-forge's {record.stem}\n",
            encoding="utf-8",
        )


if __name__ == "__main__":
    copy_licences(Path(sys.argv[1]), Path(sys.argv[2]), map(Path, sys.argv[3:]))
