"""The results database."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .episodes import Episodes

if TYPE_CHECKING:
    import pandas as pd

PUBLISHED = Path(__file__).with_name("published.db")

Curve = Iterable[SupportsFloat] | Mapping[int, SupportsFloat]


@dataclass(frozen=True)
class Verdict:
    """On the claim that the first row is above the second."""

    verdict: str  # "supported", "contradicted", "inconclusive" or "no verdict"
    reason: str  # why there is none, or a weaker one than p would give
    first: str
    second: str
    difference: float  # in points of accuracy
    ci95: float  # over seeds and episodes
    p: float | None
    seeds: int
    episodes: int
    transductive: bool  # one of the rows is

    def __str__(self) -> str:
        return (
            f"{self.first}\nminus {self.second}"
            f"{'; a side is transductive' if self.transductive else ''}:\n"
            f"{self.difference:+.2f} ± {self.ci95:.2f} points "
            f"over {self.seeds} seeds and {self.episodes} episodes\n"
            f"Above it: {self.verdict}{f' ({self.reason})' if self.reason else ''}"
        )


class Results:
    """A database, which the `fsl` command takes as --db. The first record creates it."""

    def __init__(self, path: str | os.PathLike[str] = "results/fsl.db") -> None:
        self.path = Path(path).absolute()
        self._files = [str(self.path), str(PUBLISHED)]

    def record(
        self,
        method: str,
        episodes: Episodes,
        logits: Iterable[ArrayLike],
        *,
        seed: int = 0,
        settings: Mapping[str, object] | None = None,
        curves: Mapping[str, Curve] | None = None,
        table: str = "",
        may_have_seen_test_classes: bool = False,
        replace: bool = False,
    ) -> str:
        """Stores one training seed as the row "METHOD (imported)", and gives the run's id.

        `logits` has an array [queries, ways] for each episode. A curve has a value for each
        step from 1, or maps steps to values. Without a `table` the row goes to single_runs. If
        only the published record has that table, the record is first merged into this database.
        """
        if not 0 <= seed < 2**32:
            raise ValueError(f"the seed {seed} is not from 0 to 2**32 - 1")
        scores = _checked(logits, _of_a_test(episodes))
        labels = np.arange(episodes.ways).repeat(episodes.queries)
        return _core.record(
            self._files,
            episodes._sampler,
            method,
            operator.index(seed),
            (100 * (scores.argmax(2) == labels).mean(1)).tolist(),
            _core.Array(list(scores.shape), scores.ravel().tolist()),
            sorted(
                f"{name}: {value}" for name, value in (settings or {}).items() if name != "seed"
            ),
            {name: _points(name, curve) for name, curve in (curves or {}).items()},
            table,
            bool(may_have_seen_test_classes),
            bool(replace),
        )

    def verdict(
        self,
        method: str,
        against: str,
        episodes: Episodes,
        *,
        table: str = "",
        variant: str | None = None,
    ) -> Verdict:
        """Pairs two rows by seed and episode. Each is sought here, then in the published record.

        `table` and `variant` choose among several rows that are called `against`.
        """
        sampler = _of_a_test(episodes)._sampler
        return Verdict(
            **_core.compare(self._files, sampler, len(episodes), method, against, table, variant)
        )

    def frame(self, sql: str = "SELECT * FROM results") -> pd.DataFrame:
        """Answers SQL that only reads; by default a row for each cell, seed and metric."""
        import pandas as pd

        columns, rows = _core.query(str(self.path), sql)
        return pd.DataFrame(rows, columns=columns)


def _of_a_test(episodes: Episodes) -> Episodes:
    if episodes.purpose != "test":
        raise ValueError(
            f"these are {episodes.purpose} episodes; results need those of Pack.test_episodes"
        )
    return episodes


def _array(values: object) -> NDArray[np.float64]:
    # A tensor on any device, with or without a gradient, has tolist.
    return np.asarray(values.tolist() if hasattr(values, "tolist") else values, np.float64)


def _checked(logits: Iterable[ArrayLike], episodes: Episodes) -> NDArray[np.float64]:
    shape = (episodes.ways * episodes.queries, episodes.ways)
    arrays = []
    for index, each in enumerate(logits):
        try:
            arrays.append(_array(each))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"the logits of episode {index} are no array of shape {shape}"
            ) from error
    if len(arrays) != len(episodes):
        raise ValueError(
            f"there are logits for {len(arrays)} episodes, not {len(episodes)}; "
            "give each once, in order"
        )
    for index, array in enumerate(arrays):
        if array.shape != shape:
            raise ValueError(
                f"the logits of episode {index} have the shape {array.shape}, not {shape}: "
                "queries by ways"
            )
        if not np.isfinite(array).all():
            raise ValueError(
                f"the logits of episode {index} have NaN or infinite values; "
                "see if the method diverged"
            )
    return np.stack(arrays)


def _points(name: str, curve: Curve) -> list[tuple[int, float]]:
    pairs = curve.items() if isinstance(curve, Mapping) else enumerate(curve, 1)
    points = [(operator.index(step), float(_array(value))) for step, value in pairs]
    if any(step < 0 for step, _ in points):
        raise ValueError(f"the curve {name} has a negative step")
    return points
