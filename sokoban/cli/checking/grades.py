"""`sokoban check` on many files of answers: a row for each, or in JSON a record a level."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence

from sokoban.answers.answer import Answer
from sokoban.cli import exit_status, options
from sokoban.cli.checking.answer_options import answers_in
from sokoban.cli.checking.verdicts import COUNTS, verdicts_on
from sokoban.cli.messages import cause_of, complain
from sokoban.cli.writing.output import without_stray_bytes
from sokoban.cli.writing.spreadsheet import csv_row
from sokoban.cli.writing.wording import say, width_of
from sokoban.errors import InputError
from sokoban.formats.source import display_name

_COUNT_WIDTH = 9
_HEADINGS = ("file", *COUNTS, "first fault")


def run(levels_file: str, files: Sequence[str], arguments: argparse.Namespace) -> int:
    if not files:
        raise InputError("a table needs a file of ANSWERS")
    entries = list(arguments.levels.pick(options.open_levels(levels_file, arguments)))
    for entry in entries:
        if entry.error:
            complain(entry.error)
    width = max(width_of(display_name(file)) for file in (_HEADINGS[0], *files))
    if not arguments.json:
        say(csv_row(_HEADINGS) if arguments.csv else _row(_HEADINGS, width))
    status = exit_status.SUCCESS
    for file in files:
        answers, error = _read(answers_in(file, entries, levels_file, arguments))
        answers = answers or [Answer(entry, ()) for entry in entries]
        verdicts = [each for answer in answers for each in verdicts_on(answer, arguments.lenient)]
        counts = dict.fromkeys(COUNTS, 0)
        for verdict in verdicts:
            verdict.add_to(counts)
            status = max(status, exit_status.BAD_INPUT if error else verdict.status)
        name = display_name(file)
        if arguments.json:
            records = [verdict.fields(name, arguments.verbose) for verdict in verdicts]
            if arguments.table:
                row = {"file": without_stray_bytes(name), "levels": len(entries), **counts}
                row["error"] = error and without_stray_bytes(error)
                print(json.dumps(row | {"verdicts": records}))
            elif error:
                complain(f"{name}: {error}")
            else:
                print(*map(json.dumps, records), sep="\n")
            continue
        faults = (v.line(diagnose=True) for v in verdicts if v.fault and v.entry.level)
        cells: list[str | int] = [name, *counts.values(), error or next(faults, "")]
        say(csv_row(cells) if arguments.csv else _row(cells, width))
        if arguments.verbose and not (error or arguments.csv):
            for line in (line for verdict in verdicts for line in verdict.in_full()):
                say(f"  {line}")
    return status


def _read(answers: Iterable[Answer]) -> tuple[list[Answer], str | None]:
    """Return all of a file's answers, or none and the reason."""
    try:
        return list(answers), None
    except OSError as error:
        return [], cause_of(error)
    except InputError as error:
        error.file = None  # The row names it.
        return [], str(error)


def _row(cells: Sequence[object], width: int) -> str:
    name, *counts, fault = [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells]
    columns = "".join([f" {count}".rjust(_COUNT_WIDTH) for count in counts])
    return f"{name}{' ' * (width - width_of(name))}{columns}  {fault}".rstrip(" ")
