"""Files of levels, loaded whole or streamed."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, overload

from sokoban.errors import InputError, counted
from sokoban.formats import reader
from sokoban.formats.entry import Entry, Header
from sokoban.level import Level

if TYPE_CHECKING:
    from _typeshed import StrPath


class Collection(Sequence[Level]):
    """The levels of a file or a folder, in its order.

    Indices always hold: an invalid board counts in `len`, and raises its `InputError` only when
    it is asked for, by index or in a loop. `errors` lists those, and `valid()` leaves them out.

    Attributes:
        title, author, notes: What the file says of the whole collection.
        entries: Each board with its number, line, notes and saved games.
    """

    def __init__(self, entries: Iterable[Entry], header: Header) -> None:
        self.entries = tuple(entries)
        self.title, self.author, self.notes = header.title, header.author, header.notes
        self._header = header

    @property
    def errors(self) -> dict[int, InputError]:
        """The error of each invalid board, by its index in this sequence."""
        return {index: entry.error for index, entry in enumerate(self.entries) if entry.error}

    def valid(self) -> Collection:
        """Return the collection without its invalid boards."""
        return Collection([entry for entry in self.entries if entry.level], self._header)

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> Collection: ...
    def __getitem__(self, index: int | slice) -> Level | Collection:
        if isinstance(index, slice):
            return Collection(self.entries[index], self._header)
        return self.entries[index].valid_level()

    def __iter__(self) -> Iterator[Level]:
        return map(Entry.valid_level, self.entries)

    # Searches pass over the invalid boards, where those of `Sequence` would raise.
    def __contains__(self, level: object) -> bool:
        return level in self._boards()

    def index(self, level: object, start: int = 0, stop: int = sys.maxsize) -> int:
        return self._boards().index(level, start, stop)

    def count(self, level: object) -> int:
        return self._boards().count(level)

    def _boards(self) -> list[object]:
        return [entry.board for entry in self.entries]

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        invalid = f", {count} invalid" if (count := len(self.errors)) else ""
        return f"<Collection{title}: {counted(len(self), 'level')}{invalid}>"


def load(
    path: StrPath, *, format: str | None = None, encoding: str = "utf-8", legend: str | None = None
) -> Collection:
    """Read a file or a folder of levels, in the format that the content tells unless one is given.

    `legend` names other tiles: seven characters (wall, floor, target, box, box on target, player,
    player on target), or a tool of `sokoban.arrays`.

    Raises `FormatError` if the file is malformed as a whole, or holds no board.
    """
    with reader.LevelFile(path, format, encoding, legend) as file:
        return Collection(file, file.header)


def stream(
    path: StrPath, *, format: str | None = None, encoding: str = "utf-8", legend: str | None = None
) -> Iterator[Level]:
    """Like `load`, but one level at a time, in flat memory.

    An invalid board raises its error in its turn. The iterator can go on after that.
    """
    return map(Entry.valid_level, reader.LevelFile(path, format, encoding, legend))
