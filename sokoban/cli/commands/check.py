"""`sokoban check`: replay answers, serve as a contest's checker, or test a setter's input."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile

from sokoban.answers.answer import Answer
from sokoban.cli import exit_status, options
from sokoban.cli.checking import checkers
from sokoban.cli.checking.answer_options import ANSWERS_HELP, add_answer_options, open_answers
from sokoban.cli.checking.verdicts import COUNTS, verdicts_on
from sokoban.cli.writing.wording import MOST_DIAGNOSED, length, shown
from sokoban.formats.source import display_name

_USAGE = """\
%(prog)s [options] LEVELS [ANSWERS ...]
       %(prog)s --kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT
       %(prog)s --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       %(prog)s --judge-limits [FILE ...]
       %(prog)s --judge-limits --kattis [ARG ...] < INPUT"""

_IN_MEMORY = 1 << 18


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = _USAGE
    options.add_files(parser, f"ANSWERS is {ANSWERS_HELP}")
    add_answer_options(parser)
    add = parser.add_argument
    add("-v", "--verbose", action="store_true", help="list and diagnose every answer and solution")
    add("--table", action="store_true", help="a row a file of ANSWERS (the default for several)")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--json", action="store_true", help="write an object a level, or a row of the --table")
    mode("--csv", action="store_true", help="write the table as CSV")
    mode("--kattis", action="store_true", help="be a Kattis validator")
    mode("--testlib", action="store_true", help="be a testlib checker")
    add("--judge-limits", action="store_true", help="test FILE against the judge's guarantees")
    options.add_limits(parser.add_argument_group("solving, with --judge-limits"))
    parser.set_defaults(refuse=parser.error)
    checkers.follow_testlib(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.judge_limits:
        if arguments.json or arguments.csv or arguments.testlib:
            arguments.refuse("--judge-limits goes with none of --json, --csv and --testlib")
        from sokoban.cli.checking import judge_limits

        return judge_limits.run(arguments)
    if arguments.kattis:
        return checkers.run_kattis(arguments)
    if arguments.testlib:
        return checkers.run_testlib(arguments)
    levels_file, *answer_files = arguments.files
    options.check_one_stdin(arguments.files)
    if arguments.table or arguments.csv or len(answer_files) > 1:
        from sokoban.cli.checking import grades

        return grades.run(levels_file, answer_files, arguments)
    _, answers = open_answers(levels_file, next(iter(answer_files), None), arguments)
    return _check(answers, arguments.files[-1], arguments)


def _check(answers: Iterable[Answer], file: str, arguments: argparse.Namespace) -> int:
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
