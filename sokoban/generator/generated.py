"""What the generator yields, and the sets that a level can belong to."""

from __future__ import annotations

from hashlib import blake2b
from itertools import zip_longest
from typing import Literal

from sokoban.generator.difficulty import count_detours, difficulty_of
from sokoban.level import Level, check_level, trusted_level, walled_up
from sokoban.result import Objective

Split = Literal["train", "valid", "test"]
SPLITS: tuple[Split, ...] = ("train", "valid", "test")

_SPLIT_BY_TENTH = SPLITS[:1] * 8 + SPLITS[1:]
_WITHOUT_BOXES = str.maketrans("$*", " .")
_FACTS = "solution", "optimal", "fewest_moves", "fewest_pushes"


class GeneratedLevel(Level):
    """A `Level` with what was learnt in making it.

    Attributes:
        solution: Moves that solve it, in LURD with capitals for pushes.
        optimal: The objective that `solution` is proved best for, if any.
        fewest_moves: The least that any solution has, where that was proved; else None.
        fewest_pushes: Likewise.
    """

    __slots__ = _FACTS
    solution: str
    optimal: Objective | None
    fewest_moves: int | None
    fewest_pushes: int | None

    @property
    def detours(self) -> int | None:
        """Half of what `fewest_pushes` exceeds the Manhattan matching by, where that was proved."""
        return None if self.fewest_pushes is None else count_detours(self, self.fewest_pushes)

    @property
    def difficulty(self) -> int | None:
        """As `inspect` rates it, where `fewest_moves` was proved."""
        return None if self.fewest_moves is None else difficulty_of(self, self.fewest_moves)

    @property
    def on_target(self) -> int:
        """How many boxes start on targets."""
        return self.tiles.count("*")

    def __reduce__(self) -> tuple[object, ...]:
        return generated_level, (self.replace(), *(getattr(self, name) for name in _FACTS))


def generated_level(board: Level, *facts: object) -> GeneratedLevel:
    """Make a level, unchecked, with the first few of `_FACTS`. The others are None."""
    level = object.__new__(GeneratedLevel)
    for name in Level.__slots__:
        object.__setattr__(level, name, getattr(board, name))
    for name, value in zip_longest(_FACTS, facts):
        object.__setattr__(level, name, value)
    return level


def with_title(level: GeneratedLevel, title: str) -> GeneratedLevel:
    """Name a level in place, which is safe only before it is handed out."""
    object.__setattr__(level, "title", title)
    return level


def fingerprint(level: Level) -> int:
    """Return 128 bits that stand for the canonical form. Published splits depend on them."""
    check_level(level)
    form = level.canonical()
    digest = blake2b(f"{form.width} {form.tiles}".encode(), digest_size=16).digest()
    return int.from_bytes(digest, "big")


def split_of(level: Level) -> Split:
    """Return the split of a level's room: its walls and targets, however they are turned.

    So every position that a game of the level can reach is in the same split.
    """
    check_level(level)
    room = walled_up(level.tiles, level.width).translate(_WITHOUT_BOXES)
    return _SPLIT_BY_TENTH[fingerprint(trusted_level(room, level.width)) % 10]
