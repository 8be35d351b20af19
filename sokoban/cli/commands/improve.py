"""`sokoban improve`: shorter solutions, from the answers that `check` would read."""

from __future__ import annotations

from argparse import Namespace
from functools import partial

from sokoban._limits import Limits
from sokoban.cli import exit_status, options
from sokoban.cli.checking import answer_options
from sokoban.cli.checking.verdicts import Verdict
from sokoban.cli.options import option
from sokoban.cli.writing.report import WRITING, Report
from sokoban.cli.writing.wording import length_of
from sokoban.improver import DEFAULT_TIME_LIMIT, improve_within
from sokoban.level import Level
from sokoban.moves import MEASURES, Measure, cost, count_pushes
from sokoban.parallel.batch import map_in_order
from sokoban.result import Result

_FOR_HELP = "what to have fewer of; the other breaks ties"
OPTIONS = (
    option("file LEVELS", "a file or folder (default: -, stdin)", nargs="?", default="-"),
    option("answers ANSWERS", answer_options.ANSWERS_HELP, nargs="?"),
    option("--for", _FOR_HELP, dest="objective", choices=MEASURES, default="moves"),
    *(options.time_limit(DEFAULT_TIME_LIMIT), options.MEMORY_LIMIT, options.JOBS),
    *WRITING,
    *answer_options.OPTIONS,
)


def run(arguments: Namespace) -> int:
    file = arguments.file
    inputs = [file] if arguments.answers is None else [file, arguments.answers]
    header, unread = answer_options.open_answers(file, arguments.answers, arguments)
    answers = list(unread)
    objective, improved, before, after = arguments.objective, 0, "", ""
    with Report(arguments, inputs, partial(len, answers)) as report:
        verdicts = [Verdict(answer, arguments.lenient, objective) for answer in answers]
        for verdict in verdicts:
            if verdict.fault:
                report.complain(verdict.line())
        report.add_header(header)
        tasks = ((v.entry.level, v.solution) for v in verdicts if not v.fault)
        limits = options.limits_of(arguments, report.tick)
        results = map_in_order(partial(_improve, objective), tasks, limits, arguments.jobs)
        report.callback(results.close)
        for answer, verdict in zip(answers, verdicts, strict=True):
            answer.entry.add_games(answer.saved)
            if (given := verdict.solution) is None:  # It keeps its place, and its games.
                report.keep(answer.entry)
                continue
            result = next(results)
            found = result.solution or ""
            is_better = cost(found, objective) < cost(given, objective)
            report.add(file, answer.entry, result, _from(given) if is_better else ", as before")
            improved += is_better
            before += given
            after += found
        report.summarise(f"; {improved:,} improved: {length_of(after)}{_from(before)}")
    return max((verdict.status for verdict in verdicts), default=exit_status.SUCCESS)


def _improve(objective: Measure, task: tuple[Level, str], limits: Limits) -> Result:
    return improve_within(*task, limits, objective)


def _from(given: str) -> str:
    return f", from {len(given):,} and {count_pushes(given):,}"
