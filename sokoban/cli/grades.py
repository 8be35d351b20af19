"""`sokoban check LEVELS ANSWERS...`: a row, or a JSON object, for each of many files of answers."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from unicodedata import combining, east_asian_width

from sokoban.answers import Answer
from sokoban.cli import exit_status, options, output
from sokoban.cli.answer_options import answers_in
from sokoban.cli.messages import complain, printable
from sokoban.cli.verdicts import Totals, Verdict
from sokoban.cli.wording import say
from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.source import STDIN, display_name

_COUNTS = ("right", "wrong", "missing", "moves", "pushes")
_COUNT_WIDTH = 9
_FILE_HEADING = "file"


class _Grade:
    """A file's verdicts. Where an `error` ends the reading, those before it stand."""

    def __init__(
        self, file: str, answers: Iterable[Answer], entries: Sequence[Entry], lenient: bool
    ) -> None:
        self.file = display_name(file)
        self.error: str | None = None
        self.verdicts: list[Verdict] = []
        try:
            for answer in answers:
                self.verdicts.append(Verdict(answer, lenient))
        except OSError as error:
            self.error = error.strerror or str(error)
        except InputError as error:
            error.file = None  # The row names it.
            self.error = str(error)
        unread = entries[len(self.verdicts) :]
        self.verdicts += [Verdict(Answer(entry, ()), lenient) for entry in unread]
        self.totals = Totals()
        for verdict in self.verdicts:
            self.totals.add(verdict)

    @property
    def status(self) -> int:
        return exit_status.BAD_INPUT if self.error else self.totals.status

    @property
    def first_fault(self) -> str:
        faults = (v for v in self.verdicts if not v.is_right and v.answer.entry.level)
        return self.error or next((fault.line(diagnose=True) for fault in faults), "")

    def fields(self, readable: Callable[[str], str], *, diagnose: bool) -> dict[str, object]:
        return {
            "file": readable(self.file),
            **{name: getattr(self.totals, name) for name in ("levels", *_COUNTS)},
            "error": self.error and readable(self.error),
            "verdicts": [verdict.fields(readable, diagnose=diagnose) for verdict in self.verdicts],
        }


def run(levels_file: str, files: Sequence[str], arguments: argparse.Namespace) -> int:
    if not files:
        raise InputError("--table needs a file of ANSWERS")
    if [levels_file, *files].count(STDIN) > 1:
        raise InputError("only one file can be standard input")
    levels = options.open_levels(levels_file, arguments)
    notation = options.notation_of(arguments, levels)
    entries = list(arguments.levels.pick(levels))
    for entry in entries:
        if entry.error:
            complain(entry.error)
    readable = output.StrayBytes().replace
    width = max(_width_of(display_name(file)) for file in (_FILE_HEADING, *files))
    if not arguments.json:
        say(_row(_FILE_HEADING, width, _COUNTS, "first fault"))
    status = exit_status.SUCCESS
    for file in files:
        answers = answers_in(file, entries, levels_file, notation, arguments)
        grade = _Grade(file, answers, entries, arguments.lenient)
        status = max(status, grade.status)
        if arguments.json:
            print(json.dumps(grade.fields(readable, diagnose=arguments.verbose)))
            continue
        counts = [f"{getattr(grade.totals, name):,}" for name in _COUNTS]
        say(_row(grade.file, width, counts, grade.first_fault))
        if arguments.verbose:
            for verdict in grade.verdicts:
                say(f"  {verdict.line(diagnose=True)}")
    return status


def _row(file: str, width: int, counts: Iterable[str], fault: str) -> str:
    padding = " " * (width - _width_of(file))
    columns = "".join([f" {count}".rjust(_COUNT_WIDTH) for count in counts])
    return f"{file}{padding}{columns}  {fault}".rstrip(" ")


def _width_of(name: str) -> int:
    """Return how many of a terminal's columns the name takes, once `say` has made it safe."""
    return sum(1 + (east_asian_width(c) in "WF") for c in printable(name) if not combining(c))
