"""SVG: a still picture, or one that plays moves by itself, with no script."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterator
from html import escape

from sokoban.level import BOXES, PLAYERS, TARGETS, TO_GROUND, Level, find_player
from sokoban.moves import steps
from sokoban.render import scene
from sokoban.render.sprites import SPRITES, UNIT, Block, Stroke, tile_pixels

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_svg(level: Level, moves: str = "", *, speed: float = scene.DEFAULT_SPEED) -> str:
    """Return a picture of the level. With `moves`, it plays them in a loop."""
    return "".join(svg_pieces(level, moves, speed))


def svg_pieces(level: Level, moves: str, speed: float) -> Iterator[str]:
    """Yield the text of `to_svg` a little at a time."""
    moves = scene.checked_moves(level, moves, speed)
    pixels = tile_pixels(level)
    animation = _Animation(level, len(moves), speed)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{level.width * pixels}" '
        f'height="{level.height * pixels}" viewBox="0 0 {level.width * UNIT} '
        f'{level.height * UNIT}">\n'
        f"<title>{as_markup(level.title or 'Sokoban')}</title>\n"
        f"<defs>{''.join(map(_definition, SPRITES))}</defs>\n"
    )
    yield from (f"{line}\n" for line in _ground(level))
    for track in _tracks(level, moves):
        yield from _piece(level, track, animation)
    yield "</svg>\n"


def as_markup(text: str) -> str:
    """Return `text` as XML or HTML that shows it. What they cannot hold becomes U+FFFD."""
    return escape(_NOT_IN_XML.sub("\ufffd", text))


def _definition(name: str) -> str:
    shapes = "".join(map(_shape, SPRITES[name]))
    if name in ("wall", "floor"):
        size = f'width="{UNIT}" height="{UNIT}" patternUnits="userSpaceOnUse"'
        return f'<pattern id="sokoban-{name}" {size}>{shapes}</pattern>'
    return f'<g id="sokoban-{name}">{shapes}</g>'


def _shape(shape: Block | Stroke) -> str:
    if isinstance(shape, Block):
        return '<rect fill="{}" x="{}" y="{}" width="{}" height="{}" rx="{}"/>'.format(*shape)
    points = " ".join(f"{x},{y}" for x, y in shape.points)
    return (
        f'<polyline points="{points}" fill="none" stroke="{shape.colour}" '
        f'stroke-width="{shape.width}" stroke-linecap="round" stroke-linejoin="round"/>'
    )


def _corner(level: Level, cell: int) -> str:
    row, column = divmod(cell, level.width)
    return f"{column * UNIT} {row * UNIT}"


def _ground(level: Level) -> Iterator[str]:
    ground = scene.visible_tiles(level).translate(TO_GROUND)
    for name, run in ("floor", re.compile("[ .]+")), ("wall", re.compile("#+")):
        yield f'<path fill="url(#sokoban-{name})" d="{"".join(_strips(level, ground, run))}"/>'
    for target in re.finditer(r"\.", ground):
        yield f'<use href="#sokoban-target" {_position(level, target.start())}/>'


def _strips(level: Level, ground: str, run: re.Pattern[str]) -> Iterator[str]:
    for start in range(0, len(ground), level.width):
        for found in run.finditer(ground, start, start + level.width):
            length = UNIT * len(found[0])
            yield f"M{_corner(level, found.start())}h{length}v{UNIT}h-{length}z"


def _position(level: Level, cell: int) -> str:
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
    player = find_player(level.tiles)
    starts = [*(cell for cell, tile in enumerate(level.tiles) if tile in BOXES), player]
    tracks = [_Track(cell) for cell in starts]
    track_at = dict(zip(starts, tracks, strict=True))
    step_of = steps(level.width)
    for time, move in enumerate(moves):
        step = step_of[move]
        for cell in (player + step, player) if move.isupper() else (player,):
            track = track_at[cell + step] = track_at.pop(cell)
            track.step(time, cell + step)
        player += step
    return tracks


def _piece(level: Level, track: _Track, animation: _Animation) -> Iterator[str]:
    start = track.cells[0]
    tile = level.tiles[start]
    if tile in PLAYERS:
        yield f'<g class="player" {_position(level, start)}><use href="#sokoban-player"/>'
    else:
        yield f'<g class="box" {_position(level, start)}><use href="#sokoban-box"/>'
        yield f'<use href="#sokoban-placed" opacity="{int(tile == "*")}">'
        yield from animation.fading(track)
        yield "</use>"
    yield from animation.sliding(track)
    yield "</g>\n"


class _Animation:
    """One loop, with a rest at each end, for every piece to follow."""

    def __init__(self, level: Level, move_count: int, speed: float) -> None:
        self._level = level
        self._speed = speed
        self._seconds = scene.SECONDS_AT_START + move_count / speed + scene.SECONDS_AT_END
        self._digits = len(str(round(self._seconds * speed))) + 2

    def sliding(self, track: _Track) -> Iterator[str]:
        opening = 'animateTransform attributeName="transform" type="translate"'
        return self._element(opening, track, lambda cell: _corner(self._level, cell))

    def fading(self, track: _Track) -> Iterator[str]:
        opening, tiles = 'animate attributeName="opacity"', self._level.tiles
        return self._element(opening, track, lambda cell: "1" if tiles[cell] in TARGETS else "0")

    def _element(self, opening: str, track: _Track, value: Callable[[int], str]) -> Iterator[str]:
        value_at = {cell: value(cell) for cell in set(track.cells)}
        if len(set(value_at.values())) == 1:
            return
        yield f'<{opening} dur="{self._seconds:.3f}s" repeatCount="indefinite" keyTimes="0;'
        for time in track.times:
            share = (scene.SECONDS_AT_START + time / self._speed) / self._seconds
            yield f"{share:.{self._digits}f};"
        yield f'1" values="{value_at[track.cells[0]]};'
        yield from (f"{value_at[cell]};" for cell in track.cells)
        yield f'{value_at[track.cells[-1]]}"/>'
