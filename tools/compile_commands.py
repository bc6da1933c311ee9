"""Turns the clang-tidy actions that `bazel aquery` prints into a compilation database."""

import json
import sys
from pathlib import Path


def entry(arguments: list[str]) -> dict[str, object]:
    source, _, *flags = arguments[arguments.index("--") - 1 :]
    return {
        "directory": str(Path.cwd()),
        "file": source,
        "arguments": ["clang++", *(flag for flag in flags if flag != "-w"), "-c", source],
    }


if __name__ == "__main__":
    actions = json.load(sys.stdin)["actions"]
    json.dump([entry(action["arguments"]) for action in actions], sys.stdout, indent=1)
