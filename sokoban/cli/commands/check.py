"""`sokoban check`: replay answers, serve as a contest's checker, or test a setter's input."""

from __future__ import annotations

import json
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile

from sokoban.answers.answer import Answer
from sokoban.cli import exit_status, options
from sokoban.cli.checking import answer_options, checkers
from sokoban.cli.checking.verdicts import COUNTS, verdicts_on
from sokoban.cli.messages import cause_of, complain
from sokoban.cli.options import group, one_of, option
from sokoban.cli.writing.output import as_unicode
from sokoban.cli.writing.tables import csv_row, padded, width_of
from sokoban.cli.writing.wording import MOST_DIAGNOSED, length, say, shown
from sokoban.errors import InputError
from sokoban.formats.source import display_name

_USAGE = """\
%(prog)s [options] LEVELS [ANSWERS ...]
       %(prog)s --kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT
       %(prog)s --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       %(prog)s --judge-limits [FILE ...]
       %(prog)s --judge-limits --kattis [ARG ...] < INPUT"""

_IN_MEMORY = 1 << 18
_COUNT_WIDTH = 9
_HEADINGS = ("file", *COUNTS, "first fault")

OPTIONS = (
    option("files FILE", f"ANSWERS is {answer_options.ANSWERS_HELP}", nargs="*", default=["-"]),
    *answer_options.OPTIONS,
    option("-v --verbose", "list and diagnose every answer and solution"),
    option("--table", "a row a file of ANSWERS (the default for several)"),
    one_of(
        option("--json", "write an object a level, or a row of the --table"),
        option("--csv", "write the table as CSV"),
        option("--kattis", "be a Kattis validator"),
        option("--testlib", "be a testlib checker"),
    ),
    option("--judge-limits", "test FILE against the judge's guarantees"),
    group("solving, with --judge-limits", options.time_limit(), options.MEMORY_LIMIT),
    option("-appes -APPES", SUPPRESS),  # A judge that follows testlib adds these.
    option("--testset --group NAME", SUPPRESS),
)


def parse(parser: ArgumentParser, words: list[str]) -> Namespace:
    parser.usage = _USAGE
    try:
        if "--kattis" in words:  # It appends the problem's arguments, which may be any words.
            arguments, _ = parser.parse_known_intermixed_args(words)
        else:
            arguments = parser.parse_intermixed_args(words)
        if arguments.judge_limits and (arguments.json or arguments.csv or arguments.testlib):
            parser.error("--judge-limits goes with none of --json, --csv and --testlib")
    except SystemExit:
        if any(word.startswith("--testlib") for word in words):
            sys.exit(checkers.TESTLIB_FAILS)  # Argparse's 0 and 2 would be verdicts.
        raise
    return arguments


def run(arguments: Namespace) -> int:
    if arguments.judge_limits:
        from sokoban.cli.checking import judge_limits

        return judge_limits.run(arguments)
    if arguments.kattis:
        return checkers.run_kattis(arguments)
    if arguments.testlib:
        return checkers.run_testlib(arguments)
    levels_file, *answer_files = arguments.files
    options.check_one_stdin(arguments.files)
    if arguments.table or arguments.csv or len(answer_files) > 1:
        return _check_many(levels_file, answer_files, arguments)
    _, answers = answer_options.open_answers(levels_file, next(iter(answer_files), None), arguments)
    return _check(answers, arguments.files[-1], arguments)


def _check(answers: Iterable[Answer], file: str, arguments: Namespace) -> int:
    """Print each fault and a summary, or else an object for each verdict."""
    counts = dict.fromkeys(COUNTS, 0)
    status, levels, verdicts = exit_status.SUCCESS, 0, 0
    # The verdicts wait, since the last line of a file may show that its answers do not fit.
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8") as held:
        for answer in answers:
            levels += 1
            for verdict in verdicts_on(answer, arguments.lenient):
                verdicts += 1
                verdict.add_to(counts)
                status = max(status, verdict.status)
                if arguments.json:
                    fields = verdict.fields(display_name(file), arguments.verbose)
                    held.write(f"{json.dumps(fields)}\n")
                elif arguments.verbose:
                    held.writelines([f"{shown(line)}\n" for line in verdict.in_full()])
                elif verdict.fault:
                    line = verdict.line(diagnose=counts["wrong"] <= MOST_DIAGNOSED)
                    held.write(f"{shown(line)}\n")
        held.seek(0)
        copyfileobj(held, sys.stdout)
    if not arguments.json:
        total = f"{verdicts:,} replies" if verdicts > levels else f"{levels:,}"
        lengths = f": {length(counts['moves'], counts['pushes'])}" if counts["right"] else ""
        print(f"{counts['right']:,} of {total} right{lengths}")
    return status


def _check_many(levels_file: str, files: Sequence[str], arguments: Namespace) -> int:
    """Print a row for each file, or in JSON a record a level."""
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
        answers, error = _read(answer_options.answers_in(file, entries, levels_file, arguments))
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
                row = {"file": as_unicode(name), "levels": len(entries), **counts}
                row["error"] = error and as_unicode(error)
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
    return f"{padded(name, width)}{columns}  {fault}".rstrip(" ")
