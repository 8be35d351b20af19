"""`sokoban check` as a contest's checker, by the conventions of Kattis and of testlib.

Both tell a contestant's fault from the checker's own, so no failure here may look like a verdict.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import NamedTuple, NoReturn

from sokoban.answers.pairing import pair_by_line
from sokoban.cli import options
from sokoban.cli.messages import complain, printable
from sokoban.cli.writing import output
from sokoban.errors import FormatError, InputError
from sokoban.formats.source import STDIN, read_lines

KATTIS_ACCEPTS = 42
KATTIS_REJECTS = 43


class _Verdict(NamedTuple):
    kattis_status: int
    testlib_status: int
    testlib_prefix: str
    testlib_outcome: str


_RIGHT = _Verdict(KATTIS_ACCEPTS, 0, "ok", "accepted")
_WRONG = _Verdict(KATTIS_REJECTS, 1, "wrong answer", "wrong-answer")
_MALFORMED = _Verdict(KATTIS_REJECTS, 2, "wrong output format", "presentation-error")
_BROKEN = _Verdict(2, 3, "FAIL", "fail")

_Ruling = tuple[_Verdict, str]


def follow_testlib(parser: argparse.ArgumentParser) -> None:
    """Accept the arguments that a judge adds, and end as testlib does on a usage error."""
    parser.add_argument("-appes", "-APPES", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--testset", "--group", help=argparse.SUPPRESS)

    def fail(status: int = 0, message: str | None = None) -> NoReturn:
        argparse.ArgumentParser.exit(parser, _BROKEN.testlib_status, message)

    # To a judge, argparse's 0 and 2 would be verdicts on the contestant.
    if any(word.startswith("--testlib") for word in sys.argv):
        parser.exit = fail  # type: ignore[method-assign]
    # Kattis appends the arguments of the problem and the test group, which may be any words.
    if "--kattis" in sys.argv:
        parser.parse_intermixed_args = (  # type: ignore[method-assign]
            lambda words: parser.parse_known_intermixed_args(words)[0]  # type: ignore[assignment]
        )


def run_kattis(arguments: argparse.Namespace) -> int:
    if len(arguments.files) < 3:
        raise InputError("usage: --kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT")
    input_file, answer_file, feedback, *_ = arguments.files  # Then the problem's own flags.
    verdict, reason = _guarded(lambda: _judge(input_file, STDIN, answer_file, arguments))
    if verdict is _BROKEN:
        complain(reason)
    _write(os.path.join(feedback, "judgemessage.txt"), f"{reason}\n")
    return verdict.kattis_status


def run_testlib(arguments: argparse.Namespace) -> int:
    verdict, reason = _guarded(lambda: _testlib_ruling(arguments))
    with suppress(OSError):  # The verdict stands even if nobody listens.
        os.write(2, f"{verdict.testlib_prefix} {reason}\n".encode())
    return verdict.testlib_status


def _testlib_ruling(arguments: argparse.Namespace) -> _Ruling:
    if len(arguments.files) not in ((4,) if arguments.appes else (3, 4)):
        return _BROKEN, "usage: --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]"
    input_file, output_file, answer_file, *report = arguments.files
    for file in report:
        output.check_destination(file, True, arguments.files[:3])
    verdict, reason = _guarded(lambda: _judge(input_file, output_file, answer_file, arguments))
    if arguments.appes:
        result = f'<result outcome = "{verdict.testlib_outcome}">{escape(reason)}</result>'
        _write(report[0], f'<?xml version="1.0" encoding="utf-8"?>{result}\n')
    elif report:
        _write(report[0], reason)
    return verdict, reason


def _guarded(rule: Callable[[], _Ruling]) -> _Ruling:
    try:
        verdict, reason = rule()
    except Exception as error:
        verdict, reason = _BROKEN, str(error) or repr(error)
    return verdict, printable(reason)


def _judge(
    input_file: str, output_file: str, answer_file: str, arguments: argparse.Namespace
) -> _Ruling:
    """Rule on the contestant's output. A fault in the jury's files is raised instead."""
    if arguments.answers_format not in (None, "lines"):
        raise InputError("a contestant's output is always lines: leave out --answers-format")
    entries = list(options.open_levels(input_file, arguments))
    for entry in entries:
        entry.valid_level()
    os.stat(answer_file)  # It must exist, but any solution is right, so it is not read.
    notation = arguments.notation
    try:
        answers = read_lines(output_file, lambda lines: [*pair_by_line(entries, lines, notation)])
    except FileNotFoundError:
        return _MALFORMED, "there is no output file"
    except FormatError as error:
        error.file = None  # Its name is the judge's business.
        return _MALFORMED, str(error)
    if unanswered := next((answer for answer in answers if not answer.games), None):
        return _MALFORMED, f"level {unanswered.entry.index}: {unanswered.absence}"
    for answer in answers:
        if not isinstance(fault := answer.outcome(arguments.lenient), str):
            verdict = _MALFORMED if isinstance(fault, FormatError) else _WRONG
            return verdict, f"level {answer.entry.index}: {fault}"
    return _RIGHT, f"{len(answers)} of {len(answers)} right"


def _write(file: str, text: str) -> None:
    with output.appender(file, True, ()) as append:
        append(text)
