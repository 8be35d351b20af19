"""Seeded random choices that are the same in every version of Python."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

_Item = TypeVar("_Item")


class RandomGenerator:
    """Stream `number` of a 64-bit seed. Of `Random`'s methods, only `random` never changes."""

    def __init__(self, seed: int, number: int) -> None:
        self._random = Random(number << 64 | seed).random

    def below(self, end: int) -> int:
        return int(self._random() * end)

    def choice(self, items: Sequence[_Item]) -> _Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[_Item]) -> list[_Item]:
        return sorted(items, key=lambda _: self._random())
