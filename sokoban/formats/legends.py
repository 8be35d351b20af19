"""Other alphabets for boards. A legend is seven characters, in the order of `TILES`."""

from __future__ import annotations

from sokoban.errors import InvalidLevelError
from sokoban.level import TILES

ORDER = "wall, floor, target, box, box on target, player, player on target"
TOOLS = {
    "gym-sokoban": "0124356",  # The digits of its `room_state`, with RAGEN's 6.
    "ragen": "#_OX√PS",
    "vagen": "#_OX√PS",
    "reasoning-gym": "+-X@$*%",
}


def tiles_of(legend: str) -> str:
    """Return the seven characters that a user has given or named. Raises `ValueError`."""
    if legend == "jumanji":  # It has seven letters, too.
        raise ValueError("jumanji has two grids and no legend: use sokoban.arrays.from_array")
    tiles = TOOLS.get(legend.lower(), legend)
    is_visible = tiles.isprintable() and " " not in tiles[:1] + tiles[2:]
    if not (len(tiles) == len(set(tiles)) == len(TILES) and is_visible):
        raise ValueError(
            f"a legend is seven different characters ({ORDER}) "
            f"or one of {', '.join(TOOLS)}, not {legend!r}"
        )
    return tiles


def xsb_rows(rows: list[str], legend: str) -> list[str]:
    """Return a board in XSB. A space is floor in any legend, unless one follows every tile."""
    if " " not in legend:
        cells = [row.split() for row in rows]
        if len(set(map(len, cells))) == 1 and all(len(cell) == 1 for row in cells for cell in row):
            rows = ["".join(row) for row in cells]
    for number, row in enumerate(rows, 1):
        if unknown := row.strip().lstrip(f"{legend} "):
            cause = f"unknown tile {unknown[0]!r}: --legend has only {legend!r}"
            raise InvalidLevelError(cause, line=number)
    to_xsb = str.maketrans(legend, TILES)
    return [row.rstrip().translate(to_xsb) for row in rows]
