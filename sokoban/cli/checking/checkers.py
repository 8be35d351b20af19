"""`sokoban check` as a contest's checker, by the conventions of Kattis and of testlib.

Both tell a contestant's fault from the checker's own, so no failure here may look like a verdict.
"""

from __future__ import annotations

import os
from argparse import Namespace
from contextlib import suppress
from html import escape
from typing import NamedTuple

from sokoban.answers.pairing import pair_by_line
from sokoban.cli import options
from sokoban.cli.messages import complain, printable
from sokoban.cli.writing import output
from sokoban.errors import FormatError, InputError
from sokoban.formats.source import STDIN, read_lines

KATTIS_ACCEPTS = 42
KATTIS_REJECTS = 43
TESTLIB_FAILS = 3


class _Verdict(NamedTuple):
    kattis_status: int
    testlib_status: int
    testlib_prefix: str
    testlib_outcome: str


_RIGHT = _Verdict(KATTIS_ACCEPTS, 0, "ok", "accepted")
_WRONG = _Verdict(KATTIS_REJECTS, 1, "wrong answer", "wrong-answer")
_MALFORMED = _Verdict(KATTIS_REJECTS, 2, "wrong output format", "presentation-error")
_BROKEN = _Verdict(2, TESTLIB_FAILS, "FAIL", "fail")


def run_kattis(arguments: Namespace) -> int:
    if len(arguments.files) < 3:
        raise InputError("usage: --kattis INPUT ANSWER FEEDBACK_DIR < OUTPUT")
    input_file, answer_file, feedback, *_ = arguments.files  # Then the problem's own flags.
    verdict, reason = _ruling(arguments, input_file, STDIN, answer_file)
    if verdict is _BROKEN:
        complain(reason)
    with output.appender(os.path.join(feedback, "judgemessage.txt"), True, ()) as write:
        write(f"{reason}\n")
    return verdict.kattis_status


def run_testlib(arguments: Namespace) -> int:
    files, reports = arguments.files[:3], arguments.files[3:]
    try:
        if len(arguments.files) not in ((4,) if arguments.appes else (3, 4)):
            raise InputError("usage: --testlib INPUT OUTPUT ANSWER [REPORT [-appes]]")
        verdict, reason = _ruling(arguments, *files)
        result = f'<result outcome = "{verdict.testlib_outcome}">{escape(reason)}</result>'
        xml = f'<?xml version="1.0" encoding="utf-8"?>{result}\n'
        for report in reports:
            with output.appender(report, True, files) as write:
                write(xml if arguments.appes else reason)
    except Exception as error:
        verdict, reason = _BROKEN, printable(str(error) or repr(error))
    with suppress(OSError):  # The verdict stands even if nobody listens.
        os.write(2, f"{verdict.testlib_prefix} {reason}\n".encode())
    return verdict.testlib_status


def _ruling(arguments: Namespace, *files: str) -> tuple[_Verdict, str]:
    try:
        verdict, reason = _judge(arguments, *files)
    except Exception as error:
        verdict, reason = _BROKEN, str(error) or repr(error)
    return verdict, printable(reason)


def _judge(
    arguments: Namespace, input_file: str, output_file: str, answer_file: str
) -> tuple[_Verdict, str]:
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
