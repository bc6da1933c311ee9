"""Usage: predict.py FSL FOLDER...

Measures `fsl predict` on folders of class folders, beside logistic regression on the same
model, and `fsl embed` beside transformers. Needs scikit-learn and transformers.

So that each picture is embedded once, the draws are scored by a copy of the head, which
must first agree with `fsl predict`.
"""

import csv
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageOps
from sklearn.linear_model import LogisticRegression
from transformers import AutoImageProcessor, AutoModel

MODEL = "facebook/dinov2-small"
WAYS, QUERIES, DRAWS = 10, 5, 500
Array = Any


def table(*command: str | Path) -> list[list[str]]:
    text = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    return list(csv.reader(io.StringIO(text)))[1:]


def unit(x: Array) -> Array:
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def head(support: Array, labels: Array, query: Array) -> Array:
    mean = support.mean(0)
    x = support - mean
    v = np.square(x).sum() / (len(x) - 1)
    weights = x.T @ np.linalg.solve(x @ x.T + 0.3 * v * np.eye(len(x)), np.eye(WAYS)[labels])
    odds = np.exp(13 * v**1.15 * WAYS**0.2 * (query - mean) @ weights)
    return odds / odds.sum(1, keepdims=True)


def calibration_error(scores: Array, right: Array) -> float:
    bins = np.minimum(10 * scores, 9).astype(int)
    return float(np.abs(np.bincount(bins, right - scores)).sum() / len(scores))


def check_head(fsl: str, folder: Path, files: list[str], both: Array, chosen: Array) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for label, pair in enumerate(chosen):
            for role, place in zip(("support", "query"), pair, strict=True):
                link = Path(scratch, role, str(label), Path(files[place]).name)
                link.parent.mkdir(parents=True)
                link.symlink_to((folder / files[place]).absolute())
        rows = table(fsl, "predict", f"--support={scratch}/support", f"--query={scratch}/query")
    ours = head(both[chosen[:, 0]], np.arange(WAYS), both[chosen[:, 1]]).max(1)
    np.testing.assert_allclose([float(row[2]) for row in rows], ours, atol=1e-3)


def accuracy(fsl: str, folder: Path) -> None:
    rows = table(fsl, "embed", folder)
    files, plain = [row[0] for row in rows], np.array([row[1:] for row in rows], float)
    with tempfile.TemporaryDirectory() as scratch:
        for i, file in enumerate(files):
            ImageOps.mirror(Image.open(folder / file)).save(f"{scratch}/{i:07}.png")
        rows = table(fsl, "embed", scratch, "--set=input { photo { rule: STRETCH share: 1 } }")
    both = unit(unit(plain) + unit(np.array([row[1:] for row in rows], float)))
    names = np.array([str(Path(file).parent) for file in files])
    classes = [np.flatnonzero(names == name) for name in np.unique(names)]
    check_head(fsl, folder, files, both, np.array([each[:2] for each in classes[:WAYS]]))
    random, truth = np.random.default_rng(0), np.arange(WAYS).repeat(QUERIES)
    for shots in (1, 5):
        labels, found, fast, theirs = np.arange(WAYS).repeat(shots), [], [], []
        for _ in range(DRAWS):
            ways = random.permutation(len(classes))[:WAYS]
            drawn = np.array([random.permutation(classes[c])[: shots + QUERIES] for c in ways])
            support, query = drawn[:, :shots].ravel(), drawn[:, shots:].ravel()
            found.append(head(both[support], labels, both[query]))
            fast.append(head(unit(plain[support]), labels, unit(plain[query])).argmax(1) == truth)
            theirs.append(
                LogisticRegression(max_iter=1000)
                .fit(plain[support], labels)
                .score(plain[query], truth)
            )
        right = np.argmax(found, 2) == truth
        gain = 100 * (right.mean(1) - theirs)
        print(
            f"{folder.name}, {shots}-shot: fsl {100 * right.mean():.1f},",
            f"--fast {100 * np.mean(fast):.1f},",
            f"logistic regression {100 * np.mean(theirs):.1f},",
            f"gain {gain.mean():+.1f} ± {1.96 * gain.std() / DRAWS**0.5:.1f},",
            f"calibration error {calibration_error(np.max(found, 2).ravel(), right.ravel()):.3f}",
        )


def speed(fsl: str, folder: Path) -> None:
    """PyTorch's time leaves out its start, and fsl's does not."""
    files = sorted(folder.glob("*/*"))
    processor, model = AutoImageProcessor.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    start = time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(files), 8):
            model(
                **processor(
                    [Image.open(file) for file in files[first : first + 8]], return_tensors="pt"
                )
            )
    middle = time.perf_counter()
    table(fsl, "embed", folder)
    ours, theirs = time.perf_counter() - middle, middle - start
    print(f"Pictures a second: fsl {len(files) / ours:.1f}, PyTorch {len(files) / theirs:.1f}")


if __name__ == "__main__":
    speed(sys.argv[1], Path(sys.argv[2]))
    for each in sys.argv[2:]:
        accuracy(sys.argv[1], Path(each))
