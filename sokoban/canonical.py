"""One form for all the levels that pose the same puzzle.

Published splits are decided by this form, so its bytes must never change.
"""

from __future__ import annotations

from collections.abc import Iterator
from operator import sub

from sokoban import _bits
from sokoban.level import GROUNDS, Level, find_player, split_rows, trusted_level, walled_up
from sokoban.moves import steps

_TURNS = ("lurd", "rdlu", "ldru", "ruld", "uldr", "drul", "dlur", "urdl")
_FREE = _bits.selector(GROUNDS)


def canonical(level: Level) -> Level:
    """See `Level.canonical`."""
    tiles, width = _cropped(_normalised(level), level.width)
    height = len(tiles) // width
    forms = mirror_images(tiles, width) if width >= height else []
    if height >= width:
        forms += mirror_images(transposed(tiles, width), height)
    width = max(width, height)
    edge = "#" * (width + 3)
    walled = edge + "##".join(split_rows(_with_one_player(min(forms)), width)) + edge
    return trusted_level(walled, width + 2)


def translation(source: Level, target: Level) -> tuple[str, dict[int, int]]:
    """Return what makes a game of `source` one of `target`, which has the same canonical form.

    That is a walk to where the other player starts, and a table that turns the letters.
    """
    (tiles, width, player, _), *_ = _views(target)
    start, found = find_player(target.tiles), []
    for other_tiles, other_width, other_player, letters in _views(source):
        if (other_tiles, other_width) == (tiles, width):
            rows, columns = map(sub, divmod(other_player, width), divmod(player, width))
            found.append((_walk(target, start, start + rows * target.width + columns), letters))
    walk, letters = min(found, key=lambda way: len(way[0]))
    return walk, str.maketrans("lurdLURD", letters + letters.upper())


def _views(level: Level) -> Iterator[tuple[str, int, int, str]]:
    """Yield each orientation's tiles, width and player, and what "lurd" becomes in it."""
    tiles, player = _normalised(level), find_player(level.tiles)
    turned, height = _cropped(f"{tiles[:player]}?{tiles[player + 1 :]}", level.width)
    width = len(turned) // height
    images = mirror_images(transposed(turned, height), width) + mirror_images(turned, height)
    for image, row, letters in zip(images, [width] * 4 + [height] * 4, _TURNS, strict=True):
        yield image.replace("?", tiles[player]), row, image.index("?"), letters


def _walk(level: Level, start: int, end: int) -> str:
    step_of, last_move, cells, walk = steps(level.width), {start: ""}, [start], ""
    for cell in cells:
        for move in "lurd":
            if level.tiles[ahead := cell + step_of[move]] in GROUNDS and ahead not in last_move:
                last_move[ahead] = move
                cells.append(ahead)
    while move := last_move[end]:
        walk, end = move + walk, end - step_of[move]
    return walk


def _normalised(level: Level) -> str:
    """Wall up the decoration, and show the player on every cell that needs no push."""
    tiles, width = level.tiles, level.width
    region = _bits.flood(1 << find_player(tiles), _bits.cells(tiles, _FREE), width)
    return _bits.replaced(walled_up(tiles, width), region, b" .", b"@+")


def _cropped(tiles: str, width: int) -> tuple[str, int]:
    """Cut off the rows of solid wall at both ends, transpose, and cut again."""
    tiles = _without_solid_rows(tiles, width)
    height = len(tiles) // width
    return _without_solid_rows(transposed(tiles, width), height), height


def _without_solid_rows(tiles: str, width: int) -> str:
    above = (len(tiles) - len(tiles.lstrip("#"))) // width
    below = (len(tiles) - len(tiles.rstrip("#"))) // width
    return tiles[above * width : len(tiles) - below * width]


def transposed(tiles: str, width: int) -> str:
    return "".join([tiles[column::width] for column in range(width)])


def mirror_images(tiles: str, width: int) -> list[str]:
    upside_down = "".join(split_rows(tiles, width)[::-1])
    return [tiles, tiles[::-1], upside_down, upside_down[::-1]]


def _with_one_player(tiles: str) -> str:
    """Leave the player on the region's first cell."""
    end = tiles.replace("+", "@").index("@") + 1
    return tiles[:end] + tiles[end:].replace("@", " ").replace("+", ".")
