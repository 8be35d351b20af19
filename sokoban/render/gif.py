"""GIF, through Pillow.

Pillow's `save_all` wants every frame whole and compares them all, which costs cells times moves.
So the frames are encoded one by one, each just the cells that its move changes.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from sokoban.level import Level
from sokoban.render import scene
from sokoban.render.raster import paste_tiles, require_pillow, sprite_sheet

if TYPE_CHECKING:
    from PIL.Image import Image

_TRANSPARENT = 127  # The last index of the palette; the artwork gets the others.
_LEAVE_IN_PLACE = 1  # GIF's disposal method for a frame that the next is drawn over.
_POSITION = slice(9, 13)  # In a frame: after 8 bytes of graphic control and the separator.
_TRAILER = b";"


def to_gif(level: Level, moves: str = "", *, speed: float = scene.DEFAULT_SPEED) -> bytes:
    """Return a picture of the level. With `moves`, it plays them in a loop."""
    picture = BytesIO()  # `join` would hold every frame twice.
    picture.writelines(gif_pieces(level, moves, speed))
    return picture.getvalue()


def gif_pieces(level: Level, moves: str, speed: float) -> Iterator[bytes]:
    """Yield the file of `to_gif` a frame at a time."""
    moves = scene.checked_moves(level, moves, speed)
    require_pillow()
    from PIL.GifImagePlugin import getheader

    pixels = scene.tile_pixels(level)
    board = _picture(scene.visible_tiles(level), level.width, pixels)
    yield from getheader(board, info={"loop": 0})[0]
    yield _frame(board, scene.SECONDS_AT_START)
    for number, change in enumerate(scene.changes(level, moves), 1):
        cells = sorted(change)
        width = len(cells) if cells[0] + 1 == cells[1] else 1
        seconds = scene.SECONDS_AT_END if number == len(moves) else 1 / speed
        frame = _patch("".join([change[cell] for cell in cells]), width, pixels, seconds)
        row, column = divmod(cells[0], level.width)
        position = struct.pack("<HH", column * pixels, row * pixels)
        yield frame[: _POSITION.start] + position + frame[_POSITION.stop :]
    yield _TRAILER


@lru_cache(maxsize=256)  # A game has only a few dozen different patches.
def _patch(tiles: str, width: int, pixels: int, seconds: float) -> bytes:
    return _frame(_picture(tiles, width, pixels), seconds)


def _frame(picture: Image, seconds: float) -> bytes:
    from PIL.GifImagePlugin import getdata

    milliseconds = 10 * round(100 * seconds)
    return b"".join(
        getdata(picture, duration=milliseconds, disposal=_LEAVE_IN_PLACE, transparency=_TRANSPARENT)
    )


def _picture(tiles: str, width: int, pixels: int) -> Image:
    from PIL import Image

    sheet = _sheet(pixels)
    picture = Image.new("P", (width * pixels, len(tiles) // width * pixels), _TRANSPARENT)
    picture.putpalette(bytes(sheet.getpalette() or []).ljust(3 * (_TRANSPARENT + 1), b"\xff"))
    paste_tiles(picture, tiles, sheet)
    return picture


@cache
def _sheet(pixels: int) -> Image:
    """Return the sprites in the palette that all frames share."""
    from PIL import Image

    return sprite_sheet(pixels).quantize(_TRANSPARENT, Image.Quantize.MAXCOVERAGE)
