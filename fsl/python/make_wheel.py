"""Usage: make_wheel.py WHEEL FILE_IN_CPP_BIN FILE...

Writes //fsl/python:wheel. The libraries that the module loads go in under names of their
own, so that they never stand in for those of the user's torch, nor those for them.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.bundle.licences import copy_licences

METADATA = """Metadata-Version: 2.1
Name: fsl
Version: {version}
Summary: The episodes, results database and paired verdicts of fsl
License: MIT
Requires-Python: >=3.10
Requires-Dist: nanobind-backend>=1.0
Requires-Dist: numpy
Requires-Dist: pandas
"""


def vendor(module: Path, built: Path, prefix: Path) -> list[Path]:
    """Puts the libraries of `prefix` beside the module, and gives their originals."""
    listed = subprocess.check_output(["ldd", built], text=True)
    # A process can have only one unwinder.
    libraries = {
        name: Path(file)
        for name, file in re.findall(r"(\S+) => (.+) \(0x", listed)
        if Path(file).resolve().is_relative_to(prefix) and not name.startswith("libgcc_s")
    }
    renamings = [word for name in libraries for word in ("--replace-needed", name, f"fsl-{name}")]
    patchelf = Path(sys.executable).resolve().with_name("patchelf")
    (module.parent / "libs").mkdir()
    for name, file in libraries.items():
        copy = shutil.copyfile(file, module.parent / "libs" / f"fsl-{name}")
        subprocess.check_call([patchelf, *renamings, "--set-soname", copy.name, copy])
        subprocess.check_call([patchelf, "--force-rpath", "--set-rpath", "$ORIGIN", copy])
    subprocess.check_call([patchelf, *renamings, module])
    subprocess.check_call([patchelf, "--force-rpath", "--set-rpath", "$ORIGIN/libs", module])
    return list(libraries.values())


def main(wheel: Path, in_bin: Path, *files: Path) -> None:
    _, version, tag = wheel.stem.split("-", 2)
    prefix = in_bin.resolve().parents[1]
    with tempfile.TemporaryDirectory() as stage:
        package, info = Path(stage, "fsl"), Path(stage, f"fsl-{version}.dist-info")
        package.mkdir()
        for file in set(files) - {in_bin}:
            shutil.copyfile(file, package / file.name)
        built = next(file for file in files if file.suffix == ".so")
        copy_licences(info / "licenses", prefix, vendor(package / built.name, built, prefix))
        shutil.move(package / "LICENSE", info / "licenses")
        (info / "METADATA").write_text(METADATA.format(version=version))
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
        subprocess.check_output([sys.executable, "-m", "wheel", "pack", stage, "-d", wheel.parent])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
