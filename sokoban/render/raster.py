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

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image
    from PIL.ImageDraw import ImageDraw

MAX_TILE_SIZE = 1024
MAX_PIXELS = 1 << 28

_OVERSAMPLING = 4
# What each of `TILES` has over the floor. The player would hide a target, so there it is a ring.
_LAYERS = ("wall", "", "target", "box", "placed", "player", "ring player")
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
    from xml.etree.ElementTree import fromstring

    from PIL import Image, ImageDraw

    sprites = {sprite.get("id"): sprite for sprite in fromstring(scene.asset("sprites.svg"))[0]}
    scale = _OVERSAMPLING * ceil(pixels / scene.UNIT)
    sheet = Image.new("RGB", (pixels * len(TILES), pixels))
    for place, names in enumerate(_LAYERS):
        large = Image.new("RGB", (scene.UNIT * scale,) * 2)
        for name in "floor", *names.split():
            for shape in sprites[f"sokoban-{name}"]:
                _draw(ImageDraw.Draw(large), shape.attrib, scale)
        sheet.paste(large.resize((pixels, pixels), Image.Resampling.BOX), (place * pixels, 0))
    return sheet


@lru_cache(maxsize=8)
def _strips(pixels: int) -> NDArray[np.uint8]:
    import numpy as np

    return np.asarray(sprite_sheet(pixels)).reshape(-1, 3 * pixels)


def _tile_size(level: Level, asked: int | None) -> int:
    check_level(level)
    pixels = scene.tile_pixels(level) if asked is None else asked
    check_tile_size(pixels, len(level.tiles))
    return pixels


def _draw(pen: ImageDraw, shape: dict[str, str], scale: int) -> None:
    """Draw a rectangle, a circle or a line with round joints, from its attributes in SVG."""

    def sizes(*names: str) -> list[int]:
        return [round(float(n) * scale) for name in names for n in shape.get(name, "0").split()]

    if "width" in shape:
        x, y, width, height, radius = sizes("x", "y", "width", "height", "rx")
        pen.rounded_rectangle((x, y, x + width - 1, y + height - 1), radius, shape["fill"])
        return
    if colour := shape.get("fill"):
        radius, *centres = sizes("r", "cx", "cy")
    else:
        colour, (width, *centres) = shape["stroke"], sizes("stroke-width", "points")
        pen.line(centres, colour, width)
        radius = width // 2
    for x, y in zip(centres[::2], centres[1::2], strict=True):
        pen.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), colour)
