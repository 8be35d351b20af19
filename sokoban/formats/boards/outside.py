"""What lies outside a board's walls, where the judge promises nothing but wall.

`tiles` may be several valid boards of one width, one below another, as no player can leave theirs.
"""

from __future__ import annotations

from sokoban import _bits
from sokoban.level import FLOOR, PLAYERS

_PLAYERS = _bits.selector(PLAYERS)

# A cell's code is its tile, plus 128 outside the walls.
_TO_HIGH_BIT = bytes.maketrans(b"01", b"\x00\x80")
_FROM_CODE = bytes(range(128)) + bytes(range(128)).translate(bytes.maketrans(b" *", b"##"))


def find_outside(tiles: str, width: int) -> int:
    """Return, as bits, the cells that are neither wall nor inside the walls."""
    floor = _bits.cells(tiles, FLOOR)
    return floor ^ _bits.flood(_bits.cells(tiles, _PLAYERS), floor, width)


def walled_up(tiles: str, width: int) -> str:
    """Make those cells wall. A loose box or target stays, since it makes the level unsolvable."""
    if not (outside := find_outside(tiles, width)):
        return tiles
    codes = int.from_bytes(tiles.encode(), "little")
    codes += int.from_bytes(f"{outside:b}".encode().translate(_TO_HIGH_BIT), "big")
    return codes.to_bytes(len(tiles), "little").translate(_FROM_CODE).decode()
