"""What readers yield and writers take."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

from sokoban.errors import InputError, SokobanError
from sokoban.level import Level, split_rows
from sokoban.moves import Notation
from sokoban.replay import replay

PLACEHOLDER = "###\n# #\n###"
"""Holds the place of an invalid board that cannot be written as it was read."""

SOLUTION = "Solution"

_SNAPSHOTS = ("snapshot", "saved game", "savegame")
_NO_FIELDS: Mapping[str, object] = {}


class Header:
    """What a file says about its collection as a whole. `fields` are as an entry's."""

    def __init__(self, title: str = "", author: str = "", notes: str = "") -> None:
        self.title = title
        self.author = author
        self.notes = notes
        self.fields = _NO_FIELDS


def merged_header(headers: Sequence[Header], counts: Iterable[int]) -> Header:
    """Return one header for several files, with nothing lost of what each says.

    What they do not agree on is listed with the numbers of the levels that it is for.
    `counts` has each file's number of levels. It is read only if the headers differ.
    """
    merged, (first, *others) = Header(), map(vars, headers)
    agreed = [name for name in first if all(other[name] == first[name] for other in others)]
    vars(merged).update({name: first[name] for name in agreed})
    if len(agreed) == len(first):
        return merged
    paragraphs, sources, last = [merged.notes], [], 0
    for header, count in zip(headers, counts, strict=True):
        start, last = last + 1, last + count
        numbers = f"Levels {start} to {last}" if start < last else f"Level {start}"
        if about := _description(header, agreed):
            paragraphs.append(f"{numbers if count else 'Duplicates of earlier levels'}{about}")
        if "fields" not in agreed and header.fields:
            sources.append({"first": start, "last": last, "fields": header.fields})
    merged.notes = "\n\n".join(filter(None, paragraphs))
    if sources:
        merged.fields = {"collection_fields": sources}
    return merged


def _description(header: Header, agreed: list[str]) -> str:
    forms = {"title": ', from "{}"', "author": ", by {}", "notes": ":\n{}"}
    values = {name: getattr(header, name) for name in forms if name not in agreed}
    return "".join([forms[name].format(value) for name, value in values.items() if value])


class Game(namedtuple("Game", "moves title notes")):
    """A saved game: a solution, a snapshot or a reverse game. Untitled, it is named by its kind.

    Attributes:
        moves: As saved. `*` marks a snapshot's current position, and `[]` a reverse game's jumps.
    """

    __slots__ = ()

    def __new__(cls, moves: str, title: str = "", notes: str = "") -> Game:
        kind = "Reverse game" if "[" in moves else "Snapshot" if "*" in moves else SOLUTION
        return tuple.__new__(cls, (moves, title or kind, notes))

    def is_solution(self, level: Level | None) -> bool:
        """Return whether it is offered as a solution. A snapshot is one only if it does solve."""
        if "[" in self.moves:
            return False
        is_titled_snapshot = self.title != SOLUTION and self.title.lower().startswith(_SNAPSHOTS)
        if not (is_titled_snapshot or "*" in self.moves):
            return True
        try:
            return level is not None and level.apply(self.moves).is_solved()
        except SokobanError:
            return False

    def spelt_out(self, level: Level) -> Game:
        """Return the game with no run lengths and with capitals for its pushes, if it can be."""
        try:
            moves = self.moves if "*" in self.moves else replay(level, self.moves)[1]
        except SokobanError:
            return self
        return self if moves == self.moves else Game(moves, self.title, self.notes)


class Entry:
    """One board of a file. Exactly one of `level` and `error` is None.

    `Entry(level)` is enough for a writer. With an error, `text` is the board as it was read.

    Attributes:
        board: The one that is not None.
        index: Its number in the file, from 1. Invalid boards count.
        line: The line where it starts.
        games: All its saved games. `solutions=` gives it untitled ones.
        fields: The members of its JSON object that have no other attribute.
        notation: That of bare moves for it, which is "wasd" if its file is the judge's.
    """

    def __init__(
        self,
        board: Level | InputError,
        index: int = 0,
        line: int = 0,
        title: str = "",
        author: str = "",
        text: str = "",
        *,
        notes: str = "",
        solutions: Sequence[str] = (),
    ) -> None:
        self.board = board
        self.level = level = board if isinstance(board, Level) else None
        self.error = None if isinstance(board, Level) else board
        self.title = title or (level.title if level else "")
        self.author = author or (level.author if level else "")
        self.text = "" if level else text
        self.index = index
        self.line = line
        self.notes = notes
        self.games: Sequence[Game] = tuple(map(Game, solutions)) if solutions else ()
        self.fields = _NO_FIELDS
        self.notation: Notation = "lurd"

    @property
    def solutions(self) -> tuple[str, ...]:
        """The moves of its saved solutions. They may hold run lengths, and need not be legal."""
        return tuple([game.moves for game in self.games if game.is_solution(self.level)])

    def add_games(self, games: Iterable[Game]) -> None:
        """Save those that it does not have beside its own."""
        own = set(self.games)
        self.games = (*self.games, *[game for game in games if game not in own])

    def add_solution(self, moves: str, optimal: str | None = None) -> None:
        """Save LURD beside the other games, unless it is among them."""
        if not (self.games and moves in self.solutions):
            title = f"{SOLUTION} (fewest {optimal.replace('-', ' then ')})" if optimal else SOLUTION
            self.games = (*self.games, Game(moves, title))

    @property
    def rows(self) -> list[str]:
        """The board in XSB without trailing spaces or, if it is invalid, as it was read."""
        if self.level is None:
            return [row.rstrip() for row in (self.text or PLACEHOLDER).split("\n")]
        return [*map(str.rstrip, split_rows(self.level.tiles, self.level.width))]

    @property
    def checksum(self) -> str:
        """Tells boards apart. Titles cannot: every Boxoban file numbers its levels from 0."""
        if level := self.level:
            return f"{crc32(level.tiles.encode(), level.width):08x}"
        return f"{crc32(ascii(self.rows).encode()):08x}"

    def valid_level(self) -> Level:
        """Return the level, or raise the error of an invalid board."""
        if isinstance(self.board, Level):
            return self.board
        raise self.board.with_traceback(None)

    def __repr__(self) -> str:
        return f"<Entry {self.index}: {self.board!r}>"
