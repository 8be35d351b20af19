"""What `solve`, `improve` and `inspect` say about each level, and where that goes."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache
from itertools import starmap
from time import perf_counter

from sokoban._limits import Limits
from sokoban.cli import exit_status, options
from sokoban.cli.messages import complain, printable
from sokoban.cli.writing import output
from sokoban.cli.writing.progress import ProgressBar
from sokoban.cli.writing.suffixes import output_format
from sokoban.cli.writing.wording import MOST_DIAGNOSED, OUTCOMES, length_of, name_of
from sokoban.errors import counted
from sokoban.formats.entry import Entry, Header
from sokoban.formats.records.json_lines import encode
from sokoban.formats.text import sok
from sokoban.formats.writer import Omissions
from sokoban.moves import count_pushes
from sokoban.result import Result

_FLUSH_SECONDS = 0.05
_EXPLAINING_WORK = 50_000_000
_NO_SEARCH = Result("unsolvable", None, 0, 0.0)  # The empty fields of an invalid level.
_encoded = cache(encode)

WRITING = options.JSON, options.output(".sok or .jsonl file"), options.FORCE


def record_format(arguments: Namespace) -> str | None:
    """Return "json" or "sok", or None where only the lines for a person are wanted."""
    named = output_format(arguments.output, "json" if arguments.json else None, ("sok", "json"))
    return named or ("sok" if arguments.output else None)


class Report(ExitStack):
    """Gathers records and lines for a moment, so that quick levels share one write.

    It goes where `--output` and `--json` send it, or its JSON goes to `resumed`. An old output is
    replaced only once a valid level has a result. `count` is for the progress bar.

    Attributes:
        has_failed: Whether a file could not be read.
    """

    def __init__(
        self,
        arguments: Namespace,
        inputs: Sequence[str],
        count: Callable[[], int | None],
        resumed: output.Write | None = None,
    ) -> None:
        super().__init__()
        self.statuses: Counter[str] = Counter()
        self.has_failed = False
        self._objective = vars(arguments).get("optimal")
        self._names_files = len(vars(arguments).get("files", ())) > 1
        path, force = arguments.output, arguments.force
        self._format = "json" if resumed else record_format(arguments)
        self._old_output = path if not resumed and output.would_replace(path) else None
        self._tell = None
        if self._format is None or not output.is_stdout(path):
            self._tell = self.enter_context(output.appender(None, False, inputs))
        self._append = resumed or self.enter_context(output.appender(path, force, inputs))
        self._bar = self.enter_context(closing(ProgressBar(count)))
        self._limits = options.limits_of(arguments)
        self._explained = 0
        self._results: list[tuple[str, Entry, Result | None]] = []  # Awaiting their JSON.
        self._records: list[str] = []
        self._lines: list[str] = []
        self._omissions = Omissions("results" if self._format == "json" else "sok")
        self._sok = sok.Writer()
        self._began = self._due = perf_counter()
        self.callback(self.flush)  # an interruption keeps what was finished

    def add(self, file: str, entry: Entry, result: Result | None, remark: str = "") -> None:
        """Report a level. One that is invalid has no result. A `remark` follows the length."""
        if self._format == "sok" and result is not None:
            _save(result, entry)
        self.keep(entry)
        if self._format == "json":
            self._results.append((file, entry, result))  # They are encoded quicker in a row.
        elif self._tell:
            words = _words(result, remark, bool(self._format))
            self.write(file, entry, words + self._why_unsolvable(entry, result))
        self.count(entry, "invalid" if result is None else result.status)

    def write(self, file: str, entry: Entry, text: str) -> None:
        """Write a level's line of JSON, or else the words that follow its name."""
        if self._format == "json":
            self._records.append(f"{text}\n")
        else:
            place = f"{file}, {name_of(entry)}" if self._names_files else name_of(entry)
            self._lines.append(f"{printable(place)}: {text}\n")

    def count(self, entry: Entry, status: str) -> None:
        """End a level's report."""
        self.statuses[status] += 1
        if entry.error:
            self.complain(entry.error)
        else:
            self._old_output = None
        self.tick(0)

    def _record(self, file: str, entry: Entry, result: Result | None) -> str:
        """Return a level's JSON. Encoding a dict would take as long as solving an easy level."""
        if result is None:
            status, result = f'"invalid", "error": {encode(str(entry.error))}', _NO_SEARCH
        elif result.status == "memory-limit":
            status = f'"memory-limit", "memory_limit": {self._limits.memory}'
        else:
            status = f'"{result.status}"'
        if (moves := result.solution) is None:
            solution = 'null, "moves": null, "pushes": null'
        else:
            solution = f'"{moves}", "moves": {len(moves)}, "pushes": {count_pushes(moves)}'
        proof = f'"{result.optimal}"' if result.optimal else "null"
        if self._objective:
            bounds = {"best_solution": result.best_solution, "lower_bound": result.lower_bound}
            proof += f', "objective": "{self._objective}", {encode(bounds)[1:-1]}'
        return (
            f'{{"file": {_encoded(file)}, "index": {entry.index}, "title": {encode(entry.title)}, '
            f'"status": {status}, "solution": {solution}, "nodes": {result.nodes}, '
            f'"seconds": {result.seconds:.6f}, "optimal": {proof}, '
            f'"checksum": "{entry.checksum}"}}\n'
        )

    def _why_unsolvable(self, entry: Entry, result: Result | None) -> str:
        if result is None or result.status != "unsolvable" or self._explained == MOST_DIAGNOSED:
            return ""
        from sokoban.analysis.diagnosis import explain_loss

        self._explained += 1
        limits = Limits(
            max(0, self._limits.time_limit - result.seconds), work_limit=_EXPLAINING_WORK
        )
        _, _, boxes = str(explain_loss(entry.valid_level(), "", limits)).partition("; ")
        return boxes and f": {boxes}"

    def add_header(self, header: Header) -> None:
        """Start the .sok, if that is what is being written. Several files' levels get no header."""
        if self._format == "sok":
            self._omissions.add_header(header, is_written=not self._names_files)
            self._records.append("" if self._names_files else self._sok.header(header))

    def keep(self, entry: Entry) -> None:
        """Add a level with its saved games to the .sok, if that is what is being written."""
        if self._format:
            self._omissions.add(entry)
        if self._format == "sok":
            self._records.append(self._sok.record(entry))

    def complain(self, problem: object) -> None:
        self.flush()
        complain(problem)

    def tick(self, nodes: int) -> None:
        """Write what has waited long enough, and show the progress of the search."""
        if (now := perf_counter()) >= self._due:
            self._due = now + _FLUSH_SECONDS
            self.flush()
            self._bar.show(self.statuses.total(), f"{nodes:,} nodes" if nodes else "")

    def flush(self) -> None:
        self._bar.hide()
        self._records, self._results = [*self._records, *starmap(self._record, self._results)], []
        # A header waits for the first result, so a run that has none changes no file.
        if self.statuses and not self._old_output and (records := "".join(self._records)):
            if self._format == "json":
                records = output.as_unicode(records)
            self._records = []
            self._append(records)
        if self._tell and self._lines:
            lines, self._lines = self._lines, []
            self._tell("".join(lines))

    def summarise(self, remark: str = "") -> int:
        """End the report, and return the exit status for its levels."""
        if self.has_failed and not self.statuses:
            return exit_status.BAD_INPUT
        total = counted(self.statuses.total(), "level")
        time = _duration(perf_counter() - self._began)
        counts = self.statuses
        rest = [f"; {counts[key]:,} {name}" for key, name in OUTCOMES.items() if counts[key]]
        summary = f"Solved {counts['solved']:,} of {total} in {time}"
        self._lines.append("".join([summary, *rest, remark, "\n"]))
        if self._old_output and self.statuses:
            self.complain(f"{self._old_output}: {output.LEFT_ALONE}")
        elif self._omissions:
            self.complain(self._omissions)
        return exit_status.BAD_INPUT if self.has_failed else exit_status.of_run(self.statuses)


def _save(result: Result, entry: Entry) -> None:
    if result.solution is not None:
        entry.add_solution(result.solution, result.optimal)
    elif result.best_solution is not None:
        entry.add_solution(result.best_solution)


def _words(result: Result | None, remark: str, is_saved: bool) -> str:
    if result is None:
        return "invalid"
    if result.solution is None:
        facts = [OUTCOMES[result.status]]
        if result.lower_bound is not None:
            facts.append(f"lower bound {result.lower_bound}")
        if result.best_solution is not None:
            facts.append(f"best found {length_of(result.best_solution)}")
    else:
        facts = [f"solved with {length_of(result.solution)}{remark}"]
        if result.optimal:
            facts.append(f"fewest {result.optimal.replace('-', ' then ')}")
    moves = None if result and is_saved else result.solution or result.best_solution
    return ", ".join([*facts, _duration(result.seconds)]) + (f": {moves}" if moves else "")


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"
