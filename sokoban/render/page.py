"""A replay as one HTML page that needs no other file and no network."""

from __future__ import annotations

from collections.abc import Iterator
from string import Template
from typing import TYPE_CHECKING

from sokoban.errors import counted
from sokoban.level import Level, find_player
from sokoban.moves import steps
from sokoban.render import scene
from sokoban.render.scene import UNIT, asset
from sokoban.render.svg import as_markup, placement, to_svg

if TYPE_CHECKING:
    from sokoban.analysis.diagnosis import Diagnosis

_FRAME = "M7 2h26q5 0 5 5v26q0 5-5 5H7q-5 0-5-5V7q0-5 5-5z"
_ARROWS = {
    "left": "M44 20H22m7-7l-7 7 7 7",
    "up": "M20 44V22m-7 7l7-7 7 7",
    "right": "M-4 20h22m-7-7l7 7-7 7",
    "down": "M20-4v22m-7-7l7 7 7-7",
}


def to_html(level: Level, moves: str = "", *, speed: float = scene.DEFAULT_SPEED) -> str:
    """Return a page that replays `moves` and says what became of the game."""
    from sokoban.analysis.diagnosis import diagnose  # The other pictures need no solver.

    moves = scene.checked_moves(level, moves, speed)
    return replay_page(level, diagnose(level, moves) if moves else None, speed)


def replay_page(level: Level, game: Diagnosis | None, speed: float, limit: str = "") -> str:
    """Return the page of a game, or a still one. `limit` names what ended a search for a game."""
    moves = game.moves if game else ""
    boxes = counted(len(level.boxes), "box")
    return Template(asset("page.html")).substitute(
        title=as_markup(level.title or "Sokoban"),
        author=as_markup(level.author),
        verdict=_verdict_on(game, limit),
        description=f"A board of {level.height} rows and {level.width} columns, with {boxes}",
        moves=moves,
        speed=speed,
        tiles=level.tiles,
        width=level.width,
        unit=UNIT,
        board=to_svg(level),
        size=f"{level.width * UNIT} {level.height * UNIT}",
        marks="".join(_marks(level, game)) if game else "",
        controls=asset("controls.html") if moves else "",
        style=asset("page.css"),
        script=asset("board.js") + (asset("controls.js") if moves else ""),
    )


def _verdict_on(game: Diagnosis | None, limit: str) -> str:
    if limit:
        return _verdict("open", limit, "no solution was found, though there may be one")
    if game is None:
        return ""
    if game.outcome == "solved":
        return _verdict("solved", "solved", str(game))
    if game.outcome == "illegal":
        return _verdict("wrong", "wrong", str(game), game.dead_after or len(game.moves))
    if game.outcome == "dead":
        headline = "wrong" if game.dead_after else "unsolvable"
        return _verdict("wrong", headline, str(game), game.dead_after)
    return _verdict("open", "not solved", str(game), len(game.moves))


def _verdict(tone: str, headline: str, reason: str, fault: int | None = None) -> str:
    link = f'<a id="fault" href="#move={fault}" hidden>Show where</a>' if fault else ""
    finding = f"<strong>{headline.capitalize()}.</strong> <br>{as_markup(reason.capitalize())}."
    return f'<div id="verdict" class="{tone}">{link}<p id="finding">{finding}</p></div>'


def _mark(level: Level, cell: int, first: int, last: int, arrow: str = "") -> str:
    """Return a frame round a cell, shown after `first` to `last` moves, and any arrow into it."""
    return (
        f'<g class="mark" data-first="{first}" data-last="{last}" {placement(level, cell)} '
        f'style="{"display: none" if first else ""}">'
        f'<path d="{_FRAME}{arrow}" stroke="#ffffff" stroke-width="7"/>'
        f'<path d="{_FRAME}{arrow}" stroke="#e0201b" stroke-width="4"/></g>\n'
    )


def _marks(level: Level, game: Diagnosis) -> Iterator[str]:
    end = len(game.moves)
    if game.error:
        ahead = find_player(game.position.tiles) + steps(level.width)[game.error.direction[0]]
        yield _mark(level, ahead, end, end, _ARROWS[game.error.direction])
    if game.dead_after is None:
        return
    # A frame goes with each box that the words name, or else with the one whose push lost the game.
    since = {row * level.width + column: game.dead_after for row, column in game.stuck_at_loss}
    for number, change in enumerate(scene.changes(level, game.moves), 1):
        if number >= game.dead_after and game.moves[number - 1].isupper():
            _, source, box = change
            if number == game.dead_after and not since:
                since[box] = number
            elif number > game.dead_after and source in since:
                yield _mark(level, source, since.pop(source), number - 1)
                since[box] = number
    yield from (_mark(level, cell, first, end) for cell, first in since.items())
