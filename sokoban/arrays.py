"""Levels and moves in the encodings of reinforcement-learning tools.

The `to_` and `from_` functions take the tool's name, which is "sokoban" for `sokoban.env`. Only
those for arrays need NumPy.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, overload

from sokoban._system.extras import require
from sokoban.errors import FormatError, InvalidLevelError, check_choice
from sokoban.formats.boards.legends import TOOLS
from sokoban.level import BOXES, PLAYERS, TARGETS, TILES, Level, check_level, check_size
from sokoban.moves import parse
from sokoban.replay import moves_to_win, play

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

ArrayTool = Literal["sokoban", "gym-sokoban", "ragen", "vagen", "jumanji"]
TextTool = Literal["ragen", "vagen", "reasoning-gym"]
_Encoding = TypeVar("_Encoding")

ACTIONS = "udlr"  # The moves of this package's own actions, from 0.


class _Planes(NamedTuple):
    """`codes` has a row for each plane and a column for each of `TILES`."""

    codes: list[list[int]]
    dtype: str
    axis: int = 0  # That of the planes, if there are several.


class _Text(NamedTuple):
    """`symbols` stand for `TILES`. `cell` and `page` are templates for one of them, and for all."""

    symbols: str
    cell: str = "{}"
    between_rows: str = "\n"
    page: str = "{}"


_RAGEN_PLANES = _Planes([[0, 1, 2, 4, 3, 5, 6]], "int64")
_PLANES = {
    "sokoban": _Planes(
        [[tile in kind for tile in TILES] for kind in ("#", TARGETS, BOXES, PLAYERS)], "uint8", 2
    ),
    "gym-sokoban": _Planes([[0, 1, 2, 1, 2, 1, 2], [0, 1, 2, 4, 3, 5, 5]], "int64"),
    "ragen": _RAGEN_PLANES,
    "vagen": _RAGEN_PLANES,
    "jumanji": _Planes([[1, 0, 2, 0, 2, 0, 2], [0, 0, 0, 4, 4, 3, 3]], "uint8"),
}
_LAYOUTS = {1: "one grid", 2: "a pair of grids, the fixed one first", 4: "(rows, columns, 4)"}

_TEXTS = {
    "ragen": _Text(TOOLS["ragen"]),
    "vagen": _Text(TOOLS["vagen"], cell=" {} "),
    "reasoning-gym": _Text(TOOLS["reasoning-gym"], cell="{} ", between_rows=" \n", page="{} \n\n"),
}

# Each action's move. A capital may push; gym-sokoban's small letters only walk.
_PUSHING_ACTIONS = {1: "U", 2: "D", 3: "L", 4: "R"}
_ACTIONS: dict[str, dict[Any, str]] = {
    "sokoban": dict(enumerate(ACTIONS.upper())),
    "gym-sokoban": {0: "", **_PUSHING_ACTIONS, 5: "u", 6: "d", 7: "l", 8: "r"},
    "ragen": _PUSHING_ACTIONS,
    "vagen": _PUSHING_ACTIONS,
    "jumanji": {0: "U", 1: "R", 2: "D", 3: "L"},
    "reasoning-gym": {letter: letter for letter in "UDLR"},
}


def to_array(
    level: Level, tool: ArrayTool, *, shape: tuple[int, int] | None = None
) -> NDArray[Any]:
    """Return the level as a new array, padded with walls to `shape` (rows, columns) if given.

    For gym-sokoban it unpacks to `room_fixed, room_state`, and for Jumanji to
    `fixed_grid, variable_grid`. RAGEN and VAGEN have a single grid.
    """
    check_level(level)
    codes, _, axis = _encoding(_PLANES, tool)
    board = board_of(level, shape)
    planes = plane_table(tool).T.take(board, axis=1)
    return planes[0] if len(codes) == 1 else planes.transpose(1, 2, 0).copy() if axis else planes


def from_array(array: ArrayLike, tool: ArrayTool) -> Level:
    """Return the level in what `to_array` gives, or in the tool's own grid or pair of grids."""
    codes, _, axis = _encoding(_PLANES, tool)
    require("numpy", library="numpy")
    import numpy as np

    planes = np.asarray(array)
    if planes.ndim != 2 + (len(codes) > 1) or (len(codes) > 1 and planes.shape[axis] != len(codes)):
        raise FormatError(f"{tool} needs {_LAYOUTS[len(codes)]}, but the shape is {planes.shape}")
    planes = np.moveaxis(planes, axis, 0) if len(codes) > 1 else planes[None]
    check_size(*planes.shape[-2:])
    tile_of = dict(zip(zip(*codes, strict=True), TILES, strict=True))
    if tool == "gym-sokoban":
        tile_of[2, 4] = "*"  # Its generator writes 4 for every box, on a target or not.
    rows = [zip(*row, strict=True) for row in zip(*planes.tolist(), strict=True)]
    return _decoded(rows, tile_of, tool)


def to_text(level: Level, tool: TextTool) -> str:
    """Return the board as the tool shows it to a language model, to the byte."""
    check_level(level)
    style = _encoding(_TEXTS, tool)
    table = str.maketrans(dict(zip(TILES, map(style.cell.format, style.symbols), strict=True)))
    return style.page.format(style.between_rows.join([row.translate(table) for row in level.rows]))


def from_text(text: str, tool: TextTool) -> Level:
    """Return the level on one of the tool's boards. Spaces and blank lines do not count."""
    tile_of = dict(zip(_encoding(_TEXTS, tool).symbols, TILES, strict=True))
    rows = ["".join(line.split()) for line in text.splitlines()]
    return _decoded(filter(None, rows), tile_of, tool)


@overload
def to_actions(moves: str, tool: ArrayTool) -> list[int]: ...
@overload
def to_actions(moves: str, tool: Literal["reasoning-gym"]) -> str: ...
def to_actions(moves: str, tool: str) -> list[int] | str:
    """Return the tool's actions for moves in LURD: numbers, or one string for reasoning-gym."""
    action_of = {move: action for action, move in _encoding(_ACTIONS, tool).items()}
    actions = [action_of[move] for move in parse(moves).upper()]
    return "".join(actions) if tool == "reasoning-gym" else actions


def from_actions(level: Level, actions: Iterable[Any], tool: ArrayTool | TextTool) -> str:
    """Return the moves that the actions make on `level`, in LURD with capitals for pushes.

    Every one of the tools ignores a blocked action, so those are left out. The episode ends at the
    win, and whatever follows it is ignored, padding included.
    """
    check_level(level)
    move_of = _encoding(_ACTIONS, tool)
    moves, fault = [], None
    for number, action in enumerate(actions, 1):
        # A JAX or PyTorch scalar does not hash as its value does.
        key = action.item() if hasattr(action, "item") else action
        if key not in move_of:
            fault = FormatError(f"action {number} is {key!r}, which {tool} does not have")
            break
        moves.append(move_of[key])
    made = play(level, "".join(moves), lenient=True)[1]
    win = moves_to_win(level, made)
    if fault and win is None:
        raise fault
    return made[:win]


def board_of(level: Level, shape: tuple[int, int] | None = None) -> NDArray[np.uint8]:
    """Return the level's XSB tiles as read-only bytes of (rows, columns), padded with walls."""
    require("numpy", library="numpy")
    import numpy as np

    height, width = padded_shape((level.height, level.width), shape)
    tiles = "".join([row.ljust(width, "#") for row in level.rows]).ljust(height * width, "#")
    return np.frombuffer(tiles.encode(), np.uint8).reshape(height, width)


def padded_shape(least: tuple[int, int], shape: tuple[int, int] | None) -> tuple[int, int]:
    height, width = shape or least
    if height < least[0] or width < least[1]:
        raise ValueError(f"a board of {least[0]} by {least[1]} does not fit shape={shape}")
    return height, width


@cache
def plane_table(tool: ArrayTool = "sokoban") -> NDArray[Any]:
    """Return the code in each of the tool's planes, by the byte of an XSB tile."""
    import numpy as np

    codes, dtype, _ = _PLANES[tool]
    table = np.zeros((128, len(codes)), dtype)
    table[list(TILES.encode())] = np.transpose(codes)
    return table


def _encoding(encodings: Mapping[str, _Encoding], tool: str) -> _Encoding:
    check_choice("tool", tool, encodings)
    return encodings[tool]


def _decoded(rows: Iterable[Iterable[Any]], tile_of: Mapping[Any, str], tool: str) -> Level:
    board = []
    for number, row in enumerate(rows, 1):
        try:
            board.append("".join([tile_of[cell] for cell in row]))
        except KeyError as error:
            raise InvalidLevelError(f"{error} is not a cell in {tool}", line=number) from None
    return Level.from_rows(board)
