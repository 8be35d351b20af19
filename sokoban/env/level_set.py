"""The levels of an environment, packed for compiled code."""

from __future__ import annotations

import os
import zlib
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sokoban.collection import stream
from sokoban.errors import InputError, counted
from sokoban.level import Level, check_level, trusted_level

StrPath: TypeAlias = "str | os.PathLike[str]"
Levels: TypeAlias = "Level | StrPath | Iterable[Level | StrPath] | LevelSet | None"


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
        self.ends: NDArray[np.float64] | None = None
        if weights is not None:
            shares = np.asarray(weights, np.float64)
            if shares.shape != (len(self),) or shares.min() < 0 or not 0 < shares.sum() < np.inf:
                raise ValueError(f"expected {len(self):,} weights of 0 or more, not all of them 0")
            self.ends = (sums := shares.cumsum()) / sums[-1]

    def _pack(self, levels: Level | StrPath | Iterable[Level | StrPath]) -> None:
        tiles, starts, widths = bytearray(), array("q", [0]), array("i")
        for source in [levels] if isinstance(levels, Level | str | os.PathLike) else levels:
            for level in stream(source) if isinstance(source, str | os.PathLike) else [source]:
                check_level(level)
                tiles += level.tiles.encode()
                starts.append(len(tiles))
                widths.append(level.width)
        if not widths and isinstance(levels, Iterator):
            raise InputError("the iterator has no levels left: to use them twice, make a LevelSet")
        if not widths:
            raise InputError("an environment needs at least one level")
        self.tiles = np.frombuffer(tiles, np.uint8)
        self.starts = np.frombuffer(starts, np.int64)
        self.widths = np.frombuffer(widths, np.int32)
        for packed in self.tiles, self.starts, self.widths:
            packed.flags.writeable = False
        self.checksum = zlib.crc32(tiles, zlib.crc32(widths))
        self.shape = int((np.diff(self.starts) // self.widths).max()), int(self.widths.max())

    def draw(self, generator: np.random.Generator) -> int:
        """Return a random index, as the compiled stepper does."""
        point = generator.random()
        return int(
            point * len(self) if self.ends is None else self.ends.searchsorted(point, "right")
        )

    def __len__(self) -> int:
        return len(self.widths)

    def __getitem__(self, index: int) -> Level:
        index = range(len(self))[index]
        tiles = self.tiles[self.starts[index] : self.starts[index + 1]]
        return trusted_level(tiles.tobytes().decode(), int(self.widths[index]))

    def __deepcopy__(self, memo: object) -> LevelSet:
        return self

    def __repr__(self) -> str:
        height, width = self.shape
        return f"<LevelSet: {counted(len(self), 'level')} within {height} by {width}>"


def level_set(levels: Levels) -> LevelSet:
    if levels is None:
        return _default_levels()
    return levels if isinstance(levels, LevelSet) else LevelSet(levels)


@cache
def _default_levels() -> LevelSet:
    from sokoban.generator import generate

    return LevelSet(generate(rows=10, cols=10, boxes=4, count=1000, split="train"))
