"""Data sets, and the episodes that fsl's own runs meet in them."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core

Split = Literal["train", "val", "test", "all"]


class Episode(NamedTuple):
    """Images are RGB bytes [count, size, size, 3], class by class in the order of the labels."""

    support: NDArray[np.uint8]
    support_labels: NDArray[np.int64]
    query: NDArray[np.uint8]
    query_labels: NDArray[np.int64]


class Pack:
    """An imported data set by its name or its file, or the built-in "demo"."""

    def __init__(
        self, name: str | os.PathLike[str], data_dir: str | os.PathLike[str] | None = None
    ) -> None:
        self.name = os.fspath(name)
        if self.name.endswith(".pack"):
            self.name, data_dir = Path(name).stem, Path(name).parent
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        self.data_dir = Path(
            data_dir or os.environ.get("FSL_DATA_DIR") or cache / "fsl/data"
        ).absolute()
        self._core = _core.Pack(str(self.data_dir), self.name)
        self.size = self._core.size()
        self.fingerprint = self._core.fingerprint()

    def __reduce__(self) -> tuple[Any, ...]:
        return Pack, (self.name, self.data_dir)

    def classes(self, split: Split = "train") -> dict[str, range]:
        """The numbers of each class's images, as for pre-training."""
        return {
            name: range(first, first + count) for name, first, count in self._core.classes(split)
        }

    def images(self, numbers: Iterable[int]) -> NDArray[np.uint8]:
        pixels = bytearray(self._core.pixels(list(map(operator.index, numbers))))
        return np.frombuffer(pixels, np.uint8).reshape(-1, self.size, self.size, 3)

    def train_episodes(
        self,
        steps: int,
        *,
        seed: int = 0,
        tasks: int = 1,
        ways: int = 5,
        shots: int = 1,
        queries: int = 15,
    ) -> Episodes:
        """Those of plain episodic training with that seed: `tasks` for each step, in order."""
        return Episodes(self, "train", "train", steps * tasks, ways, shots, queries, seed, tasks)

    def validation_episodes(
        self, count: int = 200, *, ways: int = 5, shots: int = 1, queries: int = 15
    ) -> Episodes:
        """Those on which every training chooses its weights."""
        return Episodes(self, "validation", "val", count, ways, shots, queries)

    def test_episodes(
        self,
        count: int = 2000,
        *,
        ways: int = 5,
        shots: int = 1,
        queries: int = 15,
        split: Literal["val", "test", "all"] = "test",
        seed: int = 0,
    ) -> Episodes:
        """Those of an evaluation. `seed` is eval.seed, which all tables leave at 0."""
        if split not in ("val", "test", "all"):
            raise ValueError(f"a test takes the split val, test or all, not {split!r}")
        return Episodes(self, "test", split, count, ways, shots, queries, seed)


@dataclass(frozen=True)
class Episodes:
    """Also a data set for `DataLoader(episodes, batch_size=None)`."""

    pack: Pack
    purpose: str
    split: Split
    count: int
    ways: int
    shots: int
    queries: int
    seed: int = 0
    tasks: int = 1

    def __post_init__(self) -> None:
        if self.count < 1 or self.tasks < 1 or not 0 <= self.seed < 2**32:
            raise ValueError(
                "the episodes and tasks must be at least 1, and the seed from 0 to 2**32 - 1"
            )
        _ = self._sampler  # Refuses a shape that the pack cannot serve.

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_sampler"}

    @cached_property
    def _sampler(self) -> _core.Sampler:
        return _core.Sampler(
            self.pack._core, self.split, self.ways, self.shots, self.queries, self.seed
        )

    def numbers(self, index: int) -> tuple[list[int], list[int]]:
        """Of the supports and the queries in the pack, to look up stored features."""
        step, task = divmod(range(self.count)[operator.index(index)], self.tasks)
        support, query, _ = self._sampler.sample(self.purpose, step, task)
        return support, query

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Episode:
        support, query = map(self.pack.images, self.numbers(index))
        labels = np.arange(self.ways, dtype=np.int64)
        return Episode(support, labels.repeat(self.shots), query, labels.repeat(self.queries))

    def __iter__(self) -> Iterator[Episode]:
        return map(self.__getitem__, range(self.count))
