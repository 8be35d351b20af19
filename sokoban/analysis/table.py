"""`Table`: exact answers about every position of a small level."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from operator import index
from typing import TYPE_CHECKING, NamedTuple, cast

from sokoban import _bits
from sokoban._limits import SLICE, Limits
from sokoban._path import full_walk
from sokoban._search.retrograde.search import RetrogradeTable
from sokoban._system.extras import require
from sokoban.errors import InvalidLevelError, SokobanError, check_choice, counted
from sokoban.level import (
    OFF_TARGET,
    TO_GROUND,
    WITH_BOX,
    WITH_PLAYER,
    Cell,
    Level,
    check_level,
    find_player,
    find_room,
    split_rows,
    trusted_level,
)
from sokoban.moves import MEASURES, Measure, steps

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from sokoban.analysis.positions import Positions
    from sokoban.analysis.sampling import Sampler

DEAD = -1
MOVE_BITS = "uldrULDR"  # A set of moves has a bit for each.

_PLAIN_FLOOR = _bits.selector(OFF_TARGET)
_WITH_BOX, _WITH_PLAYER = (
    {ord(ground): ord(tile) for ground, tile in table.items()} for table in (WITH_BOX, WITH_PLAYER)
)
_MOVES = [
    "".join(move for move in "lLuUrRdD" if bits >> MOVE_BITS.index(move) & 1) for bits in range(256)
]


class TableTooLargeError(SokobanError, MemoryError):
    """A table that does not fit its memory limit."""


class Push(NamedTuple):
    """A push of the `box` on this cell, in a `direction` that is "L", "U", "R" or "D"."""

    box: Cell
    direction: str


class Table:
    """How far every position of a level is from solved, in moves or in pushes.

    A position is a `Level` with the same walls and targets, or the boxes' cells and then the
    player's. It need not be one that the level's start leads to.

    Attributes:
        room: The compiled table of the start's room.

    Raises:
        TableTooLargeError: If building the table takes more than `memory_limit` bytes.
    """

    def __init__(
        self,
        level: Level,
        objective: Measure = "moves",
        *,
        memory_limit: int | None = None,
    ) -> None:
        check_choice("objective", objective, MEASURES)
        check_level(level)
        self.level = level
        self.objective = objective
        self._memory_limit = Limits(memory_limit=memory_limit).memory
        self._empty = level.tiles.encode().translate(TO_GROUND)
        self._box_count = self._empty.count(b".")
        self._rooms: list[RetrogradeTable] = []
        self.room = self._add_room(level)

    @property
    def nbytes(self) -> int:
        """The memory that the table holds."""
        return sum(room.memory_used for room in self._rooms)

    def distance(self, position: Level | Iterable[Cell], player: Cell | None = None) -> int | None:
        """Return the fewest moves or pushes that solve the position, or None if it is dead."""
        room, tiles = self._locate(position, player)
        return None if (distance := room.label(tiles)[0]) == DEAD else distance

    def is_dead(self, position: Level | Iterable[Cell], player: Cell | None = None) -> bool:
        """Return whether the position has no solution."""
        return self.distance(position, player) is None

    def best_moves(self, position: Level | Iterable[Cell], player: Cell | None = None) -> str:
        """Return each move that starts a best solution, in LURD with capitals for pushes.

        Where only pushes count, these are the moves that head for the nearest best push.
        """
        room, tiles = self._locate(position, player)
        return _MOVES[room.label(tiles)[1]]

    def best_pushes(
        self, position: Level | Iterable[Cell], player: Cell | None = None
    ) -> list[Push]:
        """Return each push that is the first of a best solution, the nearest first."""
        room, tiles = self._locate(position, player)
        return [
            Push(divmod(tile, self.level.width), "ULDR"[direction])
            for _, tile, direction in sorted(room.best_pushes(tiles))
        ]

    def solution(self, position: Level | Iterable[Cell], player: Cell | None = None) -> str | None:
        """Return a best solution in LURD, or None if the position is dead."""
        room, tiles = self._locate(position, player)
        if room.label(tiles)[0] == DEAD:
            return None
        width = self.level.width
        start, pushes = trusted_level(tiles.decode(), width), []
        boxes = set(start.boxes)
        while best := room.best_pushes(tiles):
            _, tile, direction = min(best)
            pushes.append(4 * tile + direction)
            cell = divmod(tile, width)
            boxes ^= {cell, divmod(tile + steps(width)["ULDR"[direction]], width)}
            tiles = self._place(boxes, cell)
        return full_walk(start, pushes)

    def label(
        self, positions: Iterable[Level] | ArrayLike, players: ArrayLike | None = None
    ) -> Positions:
        """Return the distance and the best actions of many positions, as NumPy arrays.

        They are levels, or else the boxes' cells as (n, boxes, 2) and then the players' as (n, 2).
        """
        require("numpy", library="numpy")
        from sokoban.analysis.positions import cells_of, checked_cells, labelled

        if players is None:
            levels = cast("Iterable[Level]", positions)
            cells = cells_of(self.level, [self._locate(level, None)[1] for level in levels])
        else:
            cells = checked_cells(self.level, cast("ArrayLike", positions), players)
        return labelled(self.level, *cells, self._room_of)

    def sample(
        self,
        count: int,
        distances: int | Iterable[int] | None = None,
        *,
        dead: float = 0,
        reachable: bool = False,
        seed: int | None = 0,
    ) -> Positions:
        """Return up to `count` distinct positions of the start's room, labelled and shuffled.

        A share of them is `dead`. The rest are spread over the `distances`, or over all, as evenly
        as each has positions. Those of one distance are equally likely, and so are the dead.
        If `reachable`, they are only those that a game from the start can pass through.
        """
        boxes, player = self._sampler(reachable).sample(count, distances, dead, seed)
        from sokoban.analysis.positions import labelled

        return labelled(self.level, boxes, player, self._room_of)

    def counts(self, *, reachable: bool = False) -> dict[int, int]:
        """Return how many positions `sample` has at each distance, and under -1 the dead ones."""
        *alive, dead = self._sampler(reachable).counts.tolist()
        return {-1: dead, **dict(enumerate(alive))}

    def _sampler(self, reachable: bool) -> Sampler:
        require("numpy", library="numpy")
        from sokoban.analysis.sampling import Sampler

        return Sampler(self.level, self.room, reachable)

    def _locate(
        self, position: Level | Iterable[Cell], player: Cell | None
    ) -> tuple[RetrogradeTable, bytes]:
        """Return the player's room, and the position's tiles."""
        width = self.level.width
        if isinstance(position, Level) and player is None:
            tiles = position.tiles.encode()
            if position.width != width or tiles.translate(TO_GROUND) != self._empty:
                raise InvalidLevelError("the position has other walls or targets than the table")
        elif isinstance(position, Level) or player is None:
            raise TypeError("a position is either a Level, or the boxes' cells and the player's")
        else:
            tiles = self._place(position, player)
        return self._room_of(tiles), tiles

    def _room_of(self, tiles: bytes) -> RetrogradeTable:
        tile, width = max(tiles.find(b"@"), tiles.find(b"+")), self.level.width
        for room in self._rooms:
            if room.holds(tile):
                return room
        Level.from_rows(split_rows(tiles.decode(), width))  # Refuses a player outside the walls.
        return self._add_room(trusted_level(tiles.decode(), width))

    def _place(self, boxes: Iterable[Cell], player: Cell) -> bytes:
        board, width = bytearray(self._empty), self.level.width
        cells = [player, *boxes]
        if len(cells) - 1 != self._box_count:
            expected = counted(self._box_count, "box")
            raise InvalidLevelError(f"expected {expected}, found {len(cells) - 1}")
        with_piece = _WITH_PLAYER
        for row, column in cells:
            tile = index(row) * width + index(column)  # A narrow NumPy integer would overflow.
            if not (0 <= column < width and 0 <= tile < len(board) and board[tile] in with_piece):
                raise InvalidLevelError(f"cell ({row}, {column}) is not free floor")
            board[tile] = with_piece[board[tile]]
            with_piece = _WITH_BOX
        return bytes(board)

    def _add_room(self, position: Level) -> RetrogradeTable:
        """Build the table of the player's room. Walled-off rooms wait until they are asked for."""
        limit, least = max(self._memory_limit - self.nbytes, 0), 0
        counts_walks = self.objective == "moves"
        try:
            room = RetrogradeTable(solved_tiles(position), position.width, counts_walks, limit)
            least = room.least_memory
            while not room.build(SLICE):
                pass
        except MemoryError:
            need = f"at least {_size(least)}, which is " if least > limit else ""
            raise TableTooLargeError(
                f"the table needs {need}more than the memory limit of {_size(self._memory_limit)}"
            ) from None
        self._rooms.append(room)
        return room

    def __reduce__(self) -> tuple[object, ...]:
        """Another process builds its own copy."""
        return partial(Table, memory_limit=self._memory_limit), (self.level, self.objective)

    def __repr__(self) -> str:
        return f"<Table of {self.objective}: {_size(self.nbytes)}>"


@lru_cache(16)  # Many questions in a row are about one level.
def solved_tiles(position: Level) -> bytes:
    """Return the tiles with a box on every target, and the player in the same room."""
    board = bytearray(position.tiles.encode().translate(TO_GROUND).replace(b".", b"*"))
    if plain_floor := find_room(position) & _bits.cells(position.tiles, _PLAIN_FLOOR):
        board[plain_floor.bit_length() - 1] = ord("@")
    else:  # The player always keeps a box off one target.
        board[find_player(position.tiles)] = ord("+")
    return bytes(board)


def _size(count: int) -> str:
    """Write bytes for a message. A count that no machine could hold is rounded down."""
    power = min(max(count.bit_length() - 1, 0) // 10, 5)
    amount = min(count, 1000 << 50) / (1 << 10 * power)
    return f"{amount:.4g} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB')[power]}"
