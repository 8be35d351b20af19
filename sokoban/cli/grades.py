"""`sokoban check LEVELS ANSWERS...`: a row, or a JSON object, for each of many files of answers."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence
from unicodedata import combining, east_asian_width

from sokoban.answers.answer import Answer
from sokoban.cli import exit_status, options
from sokoban.cli.answer_options import answers_in
from sokoban.cli.messages import cause_of, complain, printable
from sokoban.cli.output import without_stray_bytes
from sokoban.cli.verdicts import TOTALS, Verdict
from sokoban.cli.wording import say
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.source import display_name

_COUNTS = TOTALS[1:]
_COUNT_WIDTH = 9
_FILE_HEADING = "file"


def run(levels_file: str, files: Sequence[str], arguments: argparse.Namespace) -> int:
    if not files:
        raise InputError("--table needs a file of ANSWERS")
    options.check_one_stdin([levels_file, *files])
    levels = options.open_levels(levels_file, arguments)
    notation = options.notation_of(arguments, levels)
    entries = list(arguments.levels.pick(levels))
    for entry in entries:
        if entry.error:
            complain(entry.error)
    width = max(_width_of(display_name(file)) for file in (_FILE_HEADING, *files))
    if not arguments.json:
        say(_row(_FILE_HEADING, width, _COUNTS, "first fault"))
    status = exit_status.SUCCESS
    for file in files:
        answers = answers_in(file, entries, levels_file, notation, arguments)
        verdicts, error = _verdicts(answers, entries, arguments.lenient)
        totals = dict.fromkeys(TOTALS, 0)
        for verdict in verdicts:
            verdict.add_to(totals)
            status = max(status, exit_status.BAD_INPUT if error else verdict.status)
        name = display_name(file)
        if arguments.json:
            row: dict[str, object] = {"file": without_stray_bytes(name), **totals}
            row["error"] = error and without_stray_bytes(error)
            row["verdicts"] = [verdict.fields(diagnose=arguments.verbose) for verdict in verdicts]
            print(json.dumps(row))
            continue
        faults = (v.line(diagnose=True) for v in verdicts if v.fault and v.entry.level)
        say(_row(name, width, [f"{totals[key]:,}" for key in _COUNTS], error or next(faults, "")))
        if arguments.verbose:
            for verdict in verdicts:
                say(f"  {verdict.line(diagnose=True)}")
    return status


def _verdicts(
    answers: Iterable[Answer], entries: Sequence[Entry], lenient: bool
) -> tuple[list[Verdict], str | None]:
    """Also return the error that ended the reading, if any. The verdicts before it stand."""
    read, cause = [], None
    try:
        for answer in answers:
            read.append(answer)
    except OSError as error:
        cause = cause_of(error)
    except InputError as error:
        error.file = None  # The row names it.
        cause = str(error)
    read += [Answer(entry, ()) for entry in entries[len(read) :]]
    return [Verdict(answer, lenient) for answer in read], cause


def _row(file: str, width: int, counts: Iterable[str], fault: str) -> str:
    padding = " " * (width - _width_of(file))
    columns = "".join([f" {count}".rjust(_COUNT_WIDTH) for count in counts])
    return f"{file}{padding}{columns}  {fault}".rstrip(" ")


def _width_of(name: str) -> int:
    """Return how many of a terminal's columns the name takes, once `say` has made it safe."""
    return sum(1 + (east_asian_width(c) in "WF") for c in printable(name) if not combining(c))
