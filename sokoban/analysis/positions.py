"""Labelled positions of one level, as NumPy arrays."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sokoban._search.retrograde.search import RetrogradeTable
from sokoban.analysis.table import DEAD, MOVE_BITS
from sokoban.arrays import ACTIONS, board_of, plane_table
from sokoban.errors import InvalidLevelError, counted
from sokoban.level import (
    BOXES,
    GROUNDS,
    PLAYERS,
    TO_GROUND,
    WITH_BOX,
    WITH_PLAYER,
    Level,
    trusted_level,
)

_TILES_AT_ONCE = 1 << 20

# By a table's set of moves.
_BEST_ACTIONS = np.array(
    [[(bits | bits >> 4) >> MOVE_BITS.index(move) & 1 for move in ACTIONS] for bits in range(256)],
    bool,
)


@dataclass(frozen=True, eq=False, repr=False)
class Positions:
    """Arrays with a row for each position. Cells are (row, column).

    Attributes:
        level: Its walls and targets are those of every position.
        boxes: Of shape (positions, boxes, 2).
        player: Of shape (positions, 2).
        distance: The fewest moves or pushes that solve it, or -1 if it is dead.
        best_actions: Whether up, down, left and right each start a best solution.
    """

    level: Level
    boxes: NDArray[np.int16]
    player: NDArray[np.int16]
    distance: NDArray[np.int64]
    best_actions: NDArray[np.bool_]

    def levels(self) -> list[Level]:
        width = self.level.width
        return [trusted_level(board.tobytes().decode(), width) for board in self._boards()]

    def planes(self) -> NDArray[np.uint8]:
        """Return what the environment would observe: (positions, rows, columns, 4)."""
        return plane_table().take(self._boards(), axis=0)

    def columns(self) -> dict[str, Any]:
        """Return flat columns for a data frame: the board in XSB, the distance, and each action."""
        boards = np.full((len(self), self.level.height, self.level.width + 1), ord("\n"), np.uint8)
        boards[..., :-1] = self._boards()
        text, length = boards.tobytes().decode(), len(self.level.tiles) + self.level.height
        names = ("best_up", "best_down", "best_left", "best_right")
        return {
            "board": [text[start : start + length - 1] for start in range(0, len(text), length)],
            "distance": self.distance,
            **dict(zip(names, self.best_actions.T.copy(), strict=True)),
        }

    def _boards(self) -> NDArray[np.uint8]:
        return place(self.level, self.boxes, self.player)

    def __len__(self) -> int:
        return len(self.distance)

    def __repr__(self) -> str:
        return f"<Positions: {len(self):,}, of which {np.sum(self.distance == DEAD):,} dead>"


def best_actions(moves: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Turn a table's sets of moves into four booleans each."""
    return _BEST_ACTIONS.take(moves, axis=0)


def checked_cells(
    level: Level, boxes: ArrayLike, player: ArrayLike
) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Return copies of a batch's cells, once they prove to be positions of the level."""
    boxes, player, box_count = np.asarray(boxes), np.asarray(player), len(level.targets)
    if player.ndim != 2 or player.shape[1] != 2 or boxes.shape != (len(player), box_count, 2):
        raise InvalidLevelError(
            f"{counted(box_count, 'box')} and a player take the shapes (n, {box_count}, 2) and "
            f"(n, 2), not {boxes.shape} and {player.shape}"
        )
    if any(array.size and array.dtype.kind not in "iu" for array in (boxes, player)):
        raise TypeError("a cell is two integers")
    cells = np.concatenate([boxes.astype(np.int64), player.astype(np.int64)[:, None]], axis=1)
    rows, columns = cells[..., 0], cells[..., 1]
    is_inside = (rows >= 0) & (rows < level.height) & (columns >= 0) & (columns < level.width)
    tiles = np.sort(np.where(is_inside, rows * level.width + columns, -1))
    is_floor = np.append(board_of(level).ravel() != ord("#"), False)
    is_wrong = ~is_floor[tiles].all(axis=1) | (tiles[:, 1:] == tiles[:, :-1]).any(axis=1)
    if is_wrong.any():
        raise InvalidLevelError(f"position {is_wrong.argmax()} has a cell that is not free floor")
    return boxes.astype(np.int16), player.astype(np.int16)


def cells_of(level: Level, boards: list[bytes]) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Return the boxes and the player of each of these positions of the level, given its tiles."""
    tiles = np.frombuffer(b"".join(boards), np.uint8).reshape(-1, level.height, level.width)
    boxes, player = (
        np.argwhere(np.isin(tiles, list(kind.encode())))[:, 1:].astype(np.int16)
        for kind in (BOXES, PLAYERS)
    )
    return boxes.reshape(len(boards), len(level.targets), 2), player


def labelled(
    level: Level,
    boxes: NDArray[np.int16],
    player: NDArray[np.int16],
    room_of: Callable[[bytes], RetrogradeTable],
) -> Positions:
    """Label positions, given the table for the player's room in any one's tiles."""
    labels, tiles = np.empty(len(player), np.int64), _tiles(level, player)
    pending, step = np.arange(len(player)), _TILES_AT_ONCE // len(level.tiles)
    while len(pending):
        room = room_of(place(level, boxes[pending[:1]], player[pending[:1]]).tobytes())
        is_held = np.array([*map(room.holds, range(len(level.tiles)))])[tiles[pending]]
        held, pending = pending[is_held], pending[~is_held]
        for rows in np.split(held, range(step, len(held), step)):
            boards = place(level, boxes[rows], player[rows])
            labels[rows] = np.frombuffer(room.label_all(boards.tobytes()), np.int64)
    return Positions(level, boxes, player, labels >> 8, best_actions(labels.astype(np.uint8)))


def place(level: Level, boxes: NDArray[np.int16], player: NDArray[np.int16]) -> NDArray[np.uint8]:
    """Return XSB boards with the level's walls and targets, and the pieces on these cells."""
    ground = level.tiles.translate(TO_GROUND)
    boards = np.tile(np.frombuffer(ground.encode(), np.uint8), len(player))
    firsts = np.arange(len(player))[:, None] * len(ground)
    for cells, with_piece in (boxes, WITH_BOX), (player[:, None], WITH_PLAYER):
        covered = ground.translate(str.maketrans(GROUNDS, "".join(with_piece.values())))
        tiles = _tiles(level, cells)
        boards[firsts + tiles] = np.frombuffer(covered.encode(), np.uint8)[tiles]
    return boards.reshape(-1, level.height, level.width)


def _tiles(level: Level, cells: NDArray[np.int16]) -> NDArray[np.int64]:
    return cells[..., 0].astype(np.int64) * level.width + cells[..., 1]
