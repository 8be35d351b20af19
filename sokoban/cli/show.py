"""`sokoban show`: draw a level and play its solution, in the terminal or into a file."""

from __future__ import annotations

import argparse
import os
import shutil
import sys

from sokoban import render
from sokoban.answers import saved_answer
from sokoban.cli import exit_status, options, output
from sokoban.cli.messages import complain
from sokoban.cli.suffixes import output_format
from sokoban.cli.wording import OUTCOMES, length_of, name_of, say, spelt
from sokoban.errors import InputError, SokobanError
from sokoban.formats.entry import Entry
from sokoban.level import Level
from sokoban.render import scene, terminal
from sokoban.render.gif import gif_pieces, require_pillow
from sokoban.render.svg import svg_pieces
from sokoban.replay import replay
from sokoban.solver import solve_within

_PICTURES = ("svg", "gif", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_one_level(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--still", action="store_true", help="only draw the level")
    source.add_argument("--moves", help="play these (default: the saved solution, or a new one)")
    options.add_notation(parser, "--moves and the printed moves")
    parser.add_argument(
        "--speed",
        type=_speed,
        default=scene.DEFAULT_SPEED,
        metavar="N",
        help="moves a second (default: %(default)g)",
    )
    parser.add_argument("--to", choices=_PICTURES, help="the picture's kind (default: by its name)")
    options.add_limits(parser)
    options.add_input_options(parser)
    options.add_output_options(parser, "the .svg, .gif or .html file to write")


def _speed(text: str) -> float:
    try:
        return scene.checked_speed(float(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(arguments: argparse.Namespace) -> int:
    kind = _picture_kind(arguments)
    output.check_destination(arguments.output, arguments.force, [arguments.file])
    levels = options.open_levels(arguments.file, arguments)
    (entry,) = arguments.level.pick(levels)
    level = entry.valid_level()
    notation = options.notation_of(arguments, levels)
    status = exit_status.SUCCESS
    if arguments.moves is not None:
        moves = replay(level, arguments.moves, notation=notation)[1]
    elif arguments.still:
        moves = ""
    else:
        moves, status = _solution(entry, arguments)
    if kind:
        _write_picture(kind, level, moves, arguments)
    else:
        _show_in_terminal(level, moves, arguments.speed)
        if moves:
            print(f"{length_of(moves)}: {spelt(moves, notation)}")
    return status


def _picture_kind(arguments: argparse.Namespace) -> str | None:
    """Return the kind of picture wanted, if any. What cannot be made is refused before a search."""
    kind = output_format(arguments.output, arguments.to, _PICTURES)
    if kind is None and not output.is_stdout(arguments.output):
        raise InputError("name it .svg, .gif or .html, or use --to", file=arguments.output)
    if kind == "gif":
        require_pillow()
        if output.is_stdout(arguments.output) and sys.stdout.isatty():
            raise InputError("a terminal cannot show a GIF: use --output")
    return kind


def _solution(entry: Entry, arguments: argparse.Namespace) -> tuple[str, int]:
    """Return the saved solution, or else a new one, or else no moves; and the exit status."""
    if entry.solutions:
        try:
            return saved_answer(entry).solution(), exit_status.SUCCESS
        except SokobanError as fault:
            complain(f"solving afresh, as the saved game is no solution: {fault}")
    result = solve_within(entry.valid_level(), options.limits_of(arguments))
    if not result:
        complain(f"{name_of(entry)}: {OUTCOMES[result.status]}, so there is nothing to play")
    return result.solution or "", exit_status.of_run([result.status])


def _write_picture(kind: str, level: Level, moves: str, arguments: argparse.Namespace) -> None:
    if kind == "gif":
        pieces = gif_pieces(level, moves, arguments.speed)
    else:
        readable = output.StrayBytes().replace
        level = level.replace(title=readable(level.title), author=readable(level.author))
        if kind == "svg":
            pieces = map(str.encode, svg_pieces(level, moves, arguments.speed))
        else:
            pieces = iter([render.to_html(level, moves, speed=arguments.speed).encode()])
    with output.whole_file(arguments.output, arguments.force, [arguments.file], True) as stream:
        stream.writelines(pieces)


def _show_in_terminal(level: Level, moves: str, speed: float) -> None:
    if level.title:
        say(f"{level.title}, by {level.author}" if level.author else level.title)
    if _can_play(level):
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
