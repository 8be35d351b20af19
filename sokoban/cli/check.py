"""`sokoban check`: replay answers, serve as a contest's checker, or test a setter's input."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable

from sokoban.answers import Answer
from sokoban.cli import checkers, exit_status, judge_limits, options, output
from sokoban.cli.answer_options import (
    ANSWERS_HELP,
    add_answer_options,
    describe,
    open_answers,
    status_of,
)
from sokoban.cli.wording import length, length_of, name_of, say
from sokoban.errors import InputError, SokobanError
from sokoban.formats.entry import Entry
from sokoban.moves import count_pushes

_USAGE = """\
%(prog)s [options] LEVELS [ANSWERS]
       %(prog)s --kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT
       %(prog)s --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]
       %(prog)s --judge-limits FILE ..."""

_Verdict = tuple[Entry, str | SokobanError]
"""A level, with the moves that solved it or the fault."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = _USAGE
    parser.allow_abbrev = False
    options.add_files(parser, f"ANSWERS is {ANSWERS_HELP}")
    add_answer_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list right answers too")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--json", action="store_true", help="write one JSON object a level")
    modes.add_argument("--kattis", action="store_true", help="be a Kattis output validator")
    modes.add_argument("--testlib", action="store_true", help="be a testlib checker")
    modes.add_argument(
        "--judge-limits", action="store_true", help="test FILE against the judge's guarantees"
    )
    options.add_limits(parser.add_argument_group("solving, with --judge-limits"))
    checkers.follow_testlib(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.kattis:
        return checkers.run_kattis(arguments)
    if arguments.testlib:
        return checkers.run_testlib(arguments)
    if arguments.judge_limits:
        return judge_limits.run(arguments)
    return _check(arguments)


def _check(arguments: argparse.Namespace) -> int:
    levels_file, *answer_files = arguments.files
    if len(answer_files) > 1:
        raise InputError(f"expected LEVELS and ANSWERS, found {len(arguments.files)} files")
    _, answers = open_answers(levels_file, answer_files[0] if answer_files else None, arguments)
    verdicts = (_verdict(answer, arguments.lenient) for answer in answers)
    return _write_json(verdicts) if arguments.json else _report(verdicts, arguments.verbose)


def _verdict(answer: Answer, lenient: bool) -> _Verdict:
    try:
        return answer.entry, answer.solution(lenient=lenient)
    except SokobanError as fault:
        return answer.entry, fault


def _write_json(verdicts: Iterable[_Verdict]) -> int:
    """Print an object for each level, and return the exit status."""
    status = exit_status.SUCCESS
    readable = output.StrayBytes().replace
    for entry, outcome in verdicts:
        fields: dict[str, object] = {"index": entry.index, "title": readable(entry.title)}
        if isinstance(outcome, str):
            fields.update(right=True, moves=len(outcome), pushes=count_pushes(outcome), error=None)
        else:
            fields.update(right=False, moves=None, pushes=None, error=str(outcome))
            status = max(status, status_of(outcome))
        print(json.dumps(fields))
    return status


def _report(verdicts: Iterable[_Verdict], is_verbose: bool) -> int:
    """Print each fault and a summary, and return the exit status."""
    status = exit_status.SUCCESS
    total = right = moves = pushes = 0
    for entry, outcome in verdicts:
        total += 1
        if isinstance(outcome, str):
            right, moves, pushes = right + 1, moves + len(outcome), pushes + count_pushes(outcome)
            if is_verbose:
                say(f"{name_of(entry)}: right, {length_of(outcome)}")
        else:
            status = max(status, status_of(outcome))
            say(describe(outcome, entry))
    summary = f"{right:,} of {total:,} right"
    if right:
        summary += f": {length(moves, pushes)}"
    print(summary)
    return status
