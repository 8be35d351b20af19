"""`sokoban show`: draw a level and play its solution, in the terminal or into a file."""

from __future__ import annotations

import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable

from sokoban._limits import Limits
from sokoban.analysis.diagnosis import Diagnosis, diagnose, explain_loss
from sokoban.analysis.oracle import USUAL_LIMITS
from sokoban.answers.answer import saved_answer
from sokoban.cli import exit_status, options
from sokoban.cli.messages import complain
from sokoban.cli.options import group, option
from sokoban.cli.writing import output
from sokoban.cli.writing.suffixes import output_format
from sokoban.cli.writing.wording import OUTCOMES, length_of, name_of, say, spelt
from sokoban.errors import InputError, SokobanError
from sokoban.formats.entry import Entry
from sokoban.formats.source import STDIN
from sokoban.level import Level
from sokoban.render import scene, terminal
from sokoban.render.gif import gif_pieces
from sokoban.render.page import replay_page
from sokoban.render.raster import require_pillow, to_png
from sokoban.render.svg import svg_pieces
from sokoban.result import Status
from sokoban.solver import solve_within

_PICTURES = ("svg", "gif", "html", "png", "xsb")
_SUFFIXES = ".svg, .gif, .html, .png or .xsb"

_MOVES = option("--moves --after MOVES", "play these (default: the saved solution, or a new one)")
_speed = options.checked(lambda text: scene.checked_speed(float(text)))
OPTIONS = (
    options.FILE,
    options.LEVEL,
    group("the game", _MOVES, options.NOTATION, options.time_limit(), options.MEMORY_LIMIT),
    group(
        "the picture",
        option("--still", "only draw the level, as it is after any --moves"),
        option("--speed N", "moves a second", _speed, default=scene.DEFAULT_SPEED),
        option("--tile-size PIXELS", "of a cell in a PNG", options.positive),
        option("--to", "its kind; xsb is a still as text (default: by name)", choices=_PICTURES),
        options.output(f"{_SUFFIXES} file"),
        options.FORCE,
    ),
    options.READING,
)


def run(arguments: Namespace) -> int:
    kind = _picture_kind(arguments)
    output.check_destination(arguments.output, arguments.force, [arguments.file])
    (entry,) = arguments.level.pick(options.open_levels(arguments.file, arguments))
    level = entry.valid_level()
    notation = arguments.notation or entry.notation
    limits = options.limits_of(arguments)
    game, limit, is_still = None, "", arguments.still or kind in ("png", "xsb")
    status = exit_status.SUCCESS
    if arguments.moves is not None:
        limits = limits.replace(work_limit=USUAL_LIMITS.work_limit)
        game = diagnose(level, arguments.moves, notation=notation, limits=limits)
        status = exit_status.FAILURE if game.error else exit_status.SUCCESS
    elif not is_still:
        game, ending = _solution(entry, limits)
        limit, status = "" if game else OUTCOMES[ending], exit_status.of_run([ending])

    played = None if is_still else game
    if game and is_still:
        level = game.position
    if kind:
        pieces = _picture(kind, entry, level, played, limit, arguments)
        with output.whole_file(arguments.output, arguments.force, [arguments.file]) as stream:
            stream.writelines(pieces)
    else:
        moves = played.moves if played else ""
        _show_in_terminal(level, moves, arguments.speed)
        if moves:
            print(f"{length_of(moves)}: {spelt(moves, notation)}")
    if game and game.outcome != "solved":
        sys.stdout.flush()
        complain(f"{name_of(entry)}: {game}")
    return status


def _picture_kind(arguments: Namespace) -> str | None:
    """Return the kind of picture wanted, if any. What cannot be made is refused before a search."""
    kind = output_format(arguments.output, arguments.to, _PICTURES)
    if kind is None and not output.is_stdout(arguments.output):
        raise InputError(f"name it {_SUFFIXES}, or use --to", file=arguments.output)
    if arguments.tile_size and kind != "png":
        raise InputError("--tile-size is for a PNG")
    if kind in ("gif", "png"):
        require_pillow()
        if output.is_stdout(arguments.output) and sys.stdout.isatty():
            raise InputError(f"a terminal cannot show a {kind.upper()}: use --output")
    return kind


def _solution(entry: Entry, limits: Limits) -> tuple[Diagnosis | None, Status]:
    """Return the saved solution, or else a new one, or else why there is none; and the status."""
    level = entry.valid_level()
    if entry.solutions:
        try:
            return diagnose(level, saved_answer(entry).solution()), "solved"
        except SokobanError as fault:
            complain(f"solving afresh, as the saved game is no solution: {fault}")
    result = solve_within(level, limits)
    if result.solution is not None:
        return diagnose(level, result.solution), result.status
    complain(f"{name_of(entry)}: {OUTCOMES[result.status]}, so there is nothing to play")
    return explain_loss(level, "") if result.status == "unsolvable" else None, result.status


def _picture(
    kind: str, entry: Entry, level: Level, game: Diagnosis | None, limit: str, arguments: Namespace
) -> Iterable[bytes]:
    moves = game.moves if game else ""
    if kind == "gif":
        return gif_pieces(level, moves, arguments.speed)
    if kind == "png":
        return [to_png(level, tile_size=arguments.tile_size)]
    if kind == "xsb":
        return [f"{level}\n".encode()]
    title, author = map(output.as_unicode, (level.title, level.author))
    level = level.replace(title=title, author=author)
    if kind == "svg":
        return map(str.encode, svg_pieces(level, moves, arguments.speed))
    if title in ("", str(entry.index)):  # A page is sent to others, so it names no folder.
        name = os.path.basename(os.path.abspath(arguments.file))
        level = level.replace(title=f"Level {entry.index}" + f" of {name}" * (name != STDIN))
    return [replay_page(level, game, arguments.speed, limit).encode()]


def _show_in_terminal(level: Level, moves: str, speed: float) -> None:
    if level.title:
        say(f"{level.title}, by {level.author}" if level.author else level.title)
    if _can_play(level):
        if sys.platform == "win32":
            from colorama import just_fix_windows_console

            just_fix_windows_console()  # It obeys escape sequences only on request.
        terminal.play(level, moves, sys.stdout, speed=speed, colour=not os.environ.get("NO_COLOR"))
    else:
        print(level)


def _can_play(level: Level) -> bool:
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    columns, lines = shutil.get_terminal_size()
    if level.width * terminal.COLUMNS_PER_CELL <= columns and level.height < lines:
        return True
    complain("the terminal is too small to play this level: try --output replay.html")
    return False
