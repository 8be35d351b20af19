"""The sprites as pixels, through Pillow: RGB arrays, PNG, and the tiles of a GIF."""

from __future__ import annotations

from functools import lru_cache
from io import BytesIO
from math import ceil
from typing import TYPE_CHECKING

from sokoban._system.extras import require
from sokoban.arrays import board_of
from sokoban.errors import InputError
from sokoban.level import TILES, Level, check_level
from sokoban.render import scene
from sokoban.render.sprites import LAYERS, UNIT, Block, Stroke, disc, tile_pixels

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image
    from PIL.ImageDraw import ImageDraw

MAX_TILE_SIZE = 1024
MAX_PIXELS = 1 << 28

_OVERSAMPLING = 4
_PLACE_ON_SHEET = bytes.maketrans(TILES.encode(), bytes(range(len(TILES))))


def to_rgb(level: Level, *, tile_size: int | None = None) -> NDArray[np.uint8]:
    """Return the level as an array of (rows, columns, 3), with `tile_size` pixels to a cell."""
    pixels = _tile_size(level, tile_size)
    return paint(board_of(level), pixels)


def to_png(level: Level, *, tile_size: int | None = None) -> bytes:
    """Return a picture of the level, which is transparent outside the walls."""
    pixels = _tile_size(level, tile_size)
    require_pillow()
    from PIL import Image

    picture = Image.new("RGBA", (level.width * pixels, level.height * pixels))
    paste_tiles(picture, scene.visible_tiles(level), sprite_sheet(pixels))
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def require_pillow() -> None:
    """Raise `MissingExtraError` if no pixels can be drawn."""
    require("PIL", library="pillow")


def check_tile_size(tile_size: int, cells: int) -> None:
    if not 1 <= tile_size <= MAX_TILE_SIZE:
        raise InputError(f"a tile must be from 1 to {MAX_TILE_SIZE:,} pixels wide, not {tile_size}")
    if cells * tile_size**2 > MAX_PIXELS:
        raise InputError(f"tiles of {tile_size} pixels pass the limit of {MAX_PIXELS:,} in all")


def paint(boards: NDArray[np.uint8], pixels: int) -> NDArray[np.uint8]:
    """Turn XSB bytes of (..., rows, columns) into RGB, a strip of one tile's width at a time."""
    import numpy as np

    *batch, height, width = boards.shape
    places = np.frombuffer(_PLACE_ON_SHEET, np.uint8).take(boards)
    strips = places[..., None, :] + len(TILES) * np.arange(pixels)[:, None]
    return _strips(pixels).take(strips, axis=0).reshape(*batch, height * pixels, width * pixels, 3)


def paste_tiles(picture: Image, tiles: str, sheet: Image) -> None:
    """Fill a picture with tiles cut from a sheet, and leave it as it is outside the walls."""
    pixels = sheet.height
    width = picture.width // pixels
    art = {t: sheet.crop((i * pixels, 0, (i + 1) * pixels, pixels)) for i, t in enumerate(TILES)}
    for cell, tile in enumerate(tiles):
        if tile != scene.OUTSIDE:
            picture.paste(art[tile], (cell % width * pixels, cell // width * pixels))


@lru_cache(maxsize=8)
def sprite_sheet(pixels: int) -> Image:
    """Return the pictures of `TILES`, side by side."""
    require_pillow()
    from PIL import Image, ImageDraw

    scale = _OVERSAMPLING * ceil(pixels / UNIT)
    sheet = Image.new("RGB", (pixels * len(TILES), pixels))
    for place, tile in enumerate(TILES):
        large = Image.new("RGB", (UNIT * scale,) * 2)
        for shape in LAYERS[tile]:
            _draw(ImageDraw.Draw(large), shape, scale)
        sheet.paste(large.resize((pixels, pixels), Image.Resampling.BOX), (place * pixels, 0))
    return sheet


@lru_cache(maxsize=8)
def _strips(pixels: int) -> NDArray[np.uint8]:
    import numpy as np

    return np.asarray(sprite_sheet(pixels)).reshape(-1, 3 * pixels)


def _tile_size(level: Level, asked: int | None) -> int:
    check_level(level)
    pixels = tile_pixels(level) if asked is None else asked
    check_tile_size(pixels, len(level.tiles))
    return pixels


def _draw(pen: ImageDraw, shape: Block | Stroke, scale: int) -> None:
    if isinstance(shape, Block):
        x, y, width, height, radius = (round(size * scale) for size in shape[1:])
        pen.rounded_rectangle((x, y, x + width - 1, y + height - 1), radius, shape.colour)
        return
    points = [(x * scale, y * scale) for x, y in shape.points]
    pen.line(points, shape.colour, round(shape.width * scale))
    for point in shape.points:
        _draw(pen, disc(shape.colour, *point, shape.width / 2), scale)
