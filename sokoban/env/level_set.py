"""The levels of an environment, packed for compiled code."""

from __future__ import annotations

import os
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from io import BytesIO
from typing import Any, TypeAlias

import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import ArrayLike

from sokoban.collection import stream
from sokoban.errors import InputError, counted
from sokoban.level import Level, check_level, trusted_level

StrPath: TypeAlias = "str | os.PathLike[str]"
Levels: TypeAlias = "Level | StrPath | Iterable[Level | StrPath] | LevelSet | None"

NO_LEVEL = -1  # The index of a level that is not in the set.


class LevelSet:
    """Immutable boards, at a byte a cell and without titles. Environments may share one.

    `levels` is a level, a file or a folder, any number of those, or another set, whose boards are
    then shared. Each level is drawn in proportion to its entry in `weights`.

    Attributes:
        shape: The most rows, and the most columns, of any board.
        tiles: The XSB tiles of every board, end to end.
        starts: Where in `tiles` each board starts, and where the last one ends.
        ends: Where from 0 to 1 each level's share of the draws ends, or None if they are equal.
    """

    def __init__(self, levels: Levels, weights: ArrayLike | None = None) -> None:
        if levels is None or isinstance(levels, LevelSet):
            vars(self).update(vars(level_set(levels)))
        else:
            self._pack(levels)
        self.ends: array[float] | None = None
        if weights is not None:
            shares = np.asarray(weights, np.float64)
            if shares.shape != (len(self),) or shares.min() < 0 or not 0 < shares.sum() < np.inf:
                raise ValueError(f"expected {len(self):,} weights of 0 or more, not all of them 0")
            self.ends = array("d", ((sums := shares.cumsum()) / sums[-1]).tobytes())

    def _pack(self, levels: Level | StrPath | Iterable[Level | StrPath]) -> None:
        tiles, starts, widths = BytesIO(), array("q", [0]), array("i")
        for source in [levels] if isinstance(levels, Level | str | os.PathLike) else levels:
            for level in stream(source) if isinstance(source, str | os.PathLike) else [source]:
                check_level(level)
                starts.append(starts[-1] + tiles.write(level.tiles.encode()))
                widths.append(level.width)
        if not widths and isinstance(levels, Iterator):
            raise InputError("the iterator has no levels left: to use them twice, make a LevelSet")
        if not widths:
            raise InputError("an environment needs at least one level")
        self.tiles, self.starts, self.widths = tiles.getvalue(), starts, widths
        self.checksum = zlib.crc32(self.tiles, zlib.crc32(widths))
        self.shape = int((np.diff(starts) // widths).max()), max(widths)

    def check_indices(self, indices: list[Any]) -> None:
        if min(indices) < 0 or max(indices) >= len(self):
            raise IndexError(f"a level's index is from 0 to {len(self) - 1}")

    def __len__(self) -> int:
        return len(self.widths)

    def __getitem__(self, index: int) -> Level:
        index = range(len(self))[index]
        tiles = self.tiles[self.starts[index] : self.starts[index + 1]]
        return trusted_level(tiles.decode(), self.widths[index])

    def __deepcopy__(self, memo: object) -> LevelSet:
        return self

    def __repr__(self) -> str:
        height, width = self.shape
        return f"<LevelSet: {counted(len(self), 'level')} within {height} by {width}>"


class HasLevels:
    """An environment with `levels`. Its `spec` names them as they were read."""

    _levels: LevelSet
    _spec: EnvSpec | None = None

    @property
    def levels(self) -> LevelSet:
        """The set that `info["level"]` indexes. A new one holds from each game's next reset."""
        return self._levels

    @levels.setter
    def levels(self, levels: Levels) -> None:
        self._change_levels(levels := level_set(levels))
        self._levels = levels

    def _change_levels(self, levels: LevelSet) -> None:
        """Refuse new levels, or else take their indices from the games in play."""

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # Gymnasium copies and reuses the arguments, which a spent iterator would not survive.
        if spec and not isinstance(spec.kwargs.get("levels"), str | os.PathLike | None):
            spec = replace(spec, kwargs={**spec.kwargs, "levels": self.levels})
        self._spec = spec


def level_set(levels: Levels) -> LevelSet:
    if levels is None:
        return _default_levels()
    return levels if isinstance(levels, LevelSet) else LevelSet(levels)


@cache
def _default_levels() -> LevelSet:
    from sokoban.generator import generate

    return LevelSet(generate(rows=10, cols=10, boxes=4, count=1000, split="train"))
