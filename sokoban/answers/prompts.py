"""The task in words, for a language model."""

from __future__ import annotations

from sokoban.formats.boards.legends import ORDER, tiles_of
from sokoban.level import TILES, Level, check_level

# It has no example of moves, so that a model earns nothing by repeating it.
_PROMPT = """\
Solve this Sokoban puzzle by pushing every box onto a target.

A move takes the player one cell up, down, left or right. Moving into a box pushes it one cell, \
unless a wall or another box is behind it. Boxes cannot be pulled. {blocked} Fewer moves are better.

Legend: {legend}.

{board}

End your reply with the moves in order, as words separated by commas, in this form:
<answer>your moves</answer>"""


def prompt(level: Level, *, legend: str = TILES, lenient: bool = False) -> str:
    """Return the rules, the board and the form of an answer that `score` reads.

    `legend` is a tool's name or seven characters, as `load` takes it. `lenient` is `score`'s.
    """
    check_level(level)
    symbols = zip(tiles_of(legend), ORDER.split(", "), strict=True)
    return _PROMPT.format(
        blocked=f"A blocked move {'is wasted' if lenient else 'ends the game'}.",
        legend=", ".join(f"'{symbol}' {name}" for symbol, name in symbols),
        board=board_in(level, legend),
    )


def board_in(level: Level, legend: str) -> str:
    return str(level).translate(str.maketrans(TILES, tiles_of(legend)))
