"""A level in a terminal, two columns to a cell so that it looks square."""

from __future__ import annotations

import time
from typing import TextIO

from sokoban.level import Level, split_rows
from sokoban.render import scene

COLUMNS_PER_CELL = 2

_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
_CLEAR_LINE = "\r\x1b[K"

# Each tile's characters, with their ink and paper. The characters alone tell the tiles apart, and
# are ASCII, which every terminal has.
_LOOKS = {
    "#": ("##", 240, 240),
    " ": ("  ", 255, 255),
    ".": ("()", 167, 255),
    "$": ("[]", 94, 215),
    "*": ("{}", 231, 35),
    "@": (":)", 231, 33),
    "+": (";)", 231, 167),
}


def play(level: Level, moves: str, out: TextIO, *, speed: float, colour: bool) -> None:
    """Draw the level, then play `moves` on it in place. It must fit the terminal."""
    looks = {scene.OUTSIDE: "  "}
    for tile, (text, ink, paper) in _LOOKS.items():
        looks[tile] = f"\x1b[1;38;5;{ink};48;5;{paper}m{text}\x1b[0m" if colour else text
    moves = scene.checked_moves(level, moves, speed)
    for row in split_rows(scene.visible_tiles(level), level.width):
        print("".join([looks[tile] for tile in row]), file=out)
    if not moves:
        return
    try:
        print(_HIDE_CURSOR, end="", file=out, flush=True)
        time.sleep(scene.SECONDS_AT_START / 2)
        for number, change in enumerate(scene.changes(level, moves), 1):
            patches = "".join(_patch(level, cell, looks[tile]) for cell, tile in change.items())
            print(f"{patches}\rmove {number} of {len(moves)}", end="", file=out, flush=True)
            time.sleep(1 / speed)
    finally:
        print(_CLEAR_LINE + _SHOW_CURSOR, end="", file=out, flush=True)


def _patch(level: Level, cell: int, look: str) -> str:
    """Return what redraws a cell from the line below the board, and goes back to that line."""
    row, column = divmod(cell, level.width)
    lines = level.height - row
    return f"\x1b[{lines}A\x1b[{column * COLUMNS_PER_CELL + 1}G{look}\x1b[{lines}B"
