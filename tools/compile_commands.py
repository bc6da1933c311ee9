"""Turns the compile actions that `bazel aquery` prints into a compilation database."""

import json
import sys
from pathlib import Path

TARGET = "x86_64-conda-linux-gnu"
GCC_ONLY = {"-fno-canonical-system-headers"}


def entry(arguments: list[str]) -> dict[str, object]:
    prefix = Path(arguments[0]).parents[1]
    # As third_party/clang_tidy/aspect.bzl, these show Clang the locked GCC's library.
    clang = [
        f"--target={TARGET}",
        f"--gcc-toolchain={prefix}",
        f"--sysroot={prefix}/{TARGET}/sysroot",
    ]
    return {
        "directory": str(Path.cwd()),
        "file": arguments[arguments.index("-c") + 1],
        "arguments": ["clang++", *clang, *(a for a in arguments[1:] if a not in GCC_ONLY)],
    }


if __name__ == "__main__":
    actions = json.load(sys.stdin)["actions"]
    json.dump([entry(action["arguments"]) for action in actions], sys.stdout, indent=1)
