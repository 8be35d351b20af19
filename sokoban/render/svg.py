"""SVG: a still picture, or one that plays moves by itself, with no script."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from sokoban.level import BOXES, PLAYERS, TARGETS, TO_GROUND, Level, find_player
from sokoban.render import scene
from sokoban.render.scene import UNIT

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FADING = 'animate attributeName="opacity"'
_SLIDING = 'animateTransform attributeName="transform" type="translate"'


def to_svg(level: Level, moves: str = "", *, speed: float = scene.DEFAULT_SPEED) -> str:
    """Return a picture of the level. With `moves`, it plays them in a loop."""
    return "".join(svg_pieces(level, moves, speed))


def svg_pieces(level: Level, moves: str, speed: float) -> Iterator[str]:
    """Yield the text of `to_svg` a little at a time."""
    moves = scene.checked_moves(level, moves, speed)
    pixels = scene.tile_pixels(level)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{level.width * pixels}" '
        f'height="{level.height * pixels}" viewBox="0 0 {level.width * UNIT} '
        f'{level.height * UNIT}">\n'
        f"<title>{as_markup(level.title or 'Sokoban')}</title>\n"
    )
    sprites = scene.asset("sprites.svg")
    yield sprites[sprites.index("<defs>") : sprites.index("</svg>")]
    yield from _ground(level)
    for track in _tracks(level, moves):
        yield from _piece(level, track, len(moves), speed)
    yield "</svg>\n"


def as_markup(text: str) -> str:
    """Return `text` as XML or HTML that shows it. What they cannot hold becomes U+FFFD."""
    return escape(_NOT_IN_XML.sub("\ufffd", text))


def _corner(level: Level, cell: int) -> str:
    row, column = divmod(cell, level.width)
    return f"{column * UNIT} {row * UNIT}"


def _ground(level: Level) -> Iterator[str]:
    ground = scene.visible_tiles(level).translate(TO_GROUND)
    for name, tiles in ("floor", re.compile("[ .]+")), ("wall", re.compile("#+")):
        yield f'<path fill="url(#sokoban-{name})" d="'
        for start in range(0, len(ground), level.width):
            for run in tiles.finditer(ground, start, start + level.width):
                length = UNIT * len(run[0])
                yield f"M{_corner(level, run.start())}h{length}v{UNIT}h-{length}z"
        yield '"/>\n'
    for target in re.finditer(r"\.", ground):
        yield f'<use href="#sokoban-target" {placement(level, target.start())}/>\n'


def placement(level: Level, cell: int) -> str:
    """Return the attribute that puts a sprite on this cell."""
    return f'transform="translate({_corner(level, cell)})"'


class _Track:
    """A piece's way: the times, in moves, at which it starts or ends a step, and its cells then."""

    def __init__(self, start: int) -> None:
        self.times = array("I", [0])
        self.cells = array("I", [start])

    def step(self, time: int, cell: int) -> None:
        if self.times[-1] != time:
            self.times.append(time)
            self.cells.append(self.cells[-1])
        self.times.append(time + 1)
        self.cells.append(cell)


def _tracks(level: Level, moves: str) -> list[_Track]:
    """Return the track of each box, in the order of the tiles, and last the player's."""
    boxes = [cell for cell, tile in enumerate(level.tiles) if tile in BOXES]
    track_at = {cell: _Track(cell) for cell in [*boxes, find_player(level.tiles)]}
    tracks = [*track_at.values()]
    for time, change in enumerate(scene.changes(level, moves)):
        for ahead, cell in pairwise(reversed(change)):  # A box makes way before the player moves.
            track = track_at[ahead] = track_at.pop(cell)
            track.step(time, ahead)
    return tracks


def _piece(level: Level, track: _Track, move_count: int, speed: float) -> Iterator[str]:
    start, cells = track.cells[0], set(track.cells)
    if level.tiles[start] in PLAYERS:
        yield f'<g class="player" {placement(level, start)}><use href="#sokoban-player"/>'
    else:
        opacities = {cell: "1" if level.tiles[cell] in TARGETS else "0" for cell in cells}
        yield f'<g class="box" {placement(level, start)}><use href="#sokoban-box"/>'
        yield f'<use href="#sokoban-placed" opacity="{opacities[start]}">'
        yield from _animation(_FADING, track, opacities, move_count, speed)
        yield "</use>"
    corners = {cell: _corner(level, cell) for cell in cells}
    yield from _animation(_SLIDING, track, corners, move_count, speed)
    yield "</g>\n"


def _animation(
    opening: str, track: _Track, value_at: dict[int, str], move_count: int, speed: float
) -> Iterator[str]:
    """Yield one loop of a value that goes by the piece's cell, with a rest at each end."""
    if len(set(value_at.values())) == 1:
        return
    seconds = scene.SECONDS_AT_START + move_count / speed + scene.SECONDS_AT_END
    digits = len(str(round(seconds * speed))) + 2
    yield f'<{opening} dur="{seconds:.3f}s" repeatCount="indefinite" keyTimes="0;'
    for time in track.times:
        yield f"{(scene.SECONDS_AT_START + time / speed) / seconds:.{digits}f};"
    yield f'1" values="{value_at[track.cells[0]]};'
    yield from (f"{value_at[cell]};" for cell in track.cells)
    yield f'{value_at[track.cells[-1]]}"/>'
