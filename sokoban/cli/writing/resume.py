"""`solve --resume`: going on from the JSON Lines of an earlier run."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import Counter, deque
from collections.abc import Iterator
from io import FileIO
from time import perf_counter
from typing import Any

from sokoban.cli.inputs import Item
from sokoban.cli.options import limits_of
from sokoban.cli.writing import output
from sokoban.cli.writing.wording import OUTCOMES
from sokoban.errors import InputError
from sokoban.formats.records.json_lines import encode
from sokoban.formats.source import MAX_LINE_LENGTH
from sokoban.moves import cost

_OPENING = b'{"file": '
_STATUSES = ("solved", *OUTCOMES)
_REST = 20  # After a rewrite, the next waits this many times as long as it took.


class Resumption:
    """An earlier run's file. A level that is tried again has its line replaced where it stands."""

    def __init__(self, arguments: Namespace) -> None:
        self._path = arguments.output
        self._objective = arguments.optimal
        self._limits = limits_of(arguments)
        self._awaited: deque[int] = deque()  # The numbers of the lines to replace.
        self._arrived: dict[int, str] = {}
        self._rewrite_at = 0.0

    def read(self, entries: Iterator[Item], statuses: Counter[str]) -> list[Item]:
        """Take the entries that have a line. Count the statuses that stand, and return the rest.

        A torn last line is cut off, but only once every other line has proved to be this run's.
        """
        retries, path = [], self._path
        with open(path, "r+b") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), b""), 1):
                if _is_torn(line):
                    file.truncate(file.tell() - len(line))
                    break
                if line.isspace() and line.endswith(b"\n"):
                    continue
                try:
                    fields = _fields(line, self._objective)
                    item = _matching(fields, next(entries, None))
                except InputError as error:
                    raise InputError(f"cannot resume: {error}", file=path, line=number) from None
                if self._met_a_lower_limit(fields):
                    self._awaited.append(number)
                    retries.append(item)
                else:
                    statuses[fields["status"]] += 1
        return retries

    def _met_a_lower_limit(self, fields: dict[str, Any]) -> bool:
        """A line that does not say what its level had, as those of 0.2.0 may not, is retried."""
        if fields["status"] == "time-limit":
            had, limit = fields.get("seconds"), round(self._limits.time_limit, 6)
        elif fields["status"] == "memory-limit":
            had, limit = fields.get("memory_limit"), self._limits.memory
        else:
            return False
        return not isinstance(had, int | float) or had < limit

    def append(self, records: str) -> None:
        """Write this run's records, of which the retries' come first."""
        *retried, rest = records.split("\n", len(self._awaited))
        for record in retried:
            self._arrived[self._awaited.popleft()] = f"{record}\n"
        if not self._awaited or perf_counter() >= self._rewrite_at:
            self.rewrite()
        with FileIO(self._path, "a") as file:
            output.append(file, rest)

    def rewrite(self) -> None:
        """Replace the lines whose new records have come. A run ends with this."""
        if not self._arrived:
            return
        began = perf_counter()
        with output.replacing(self._path) as new, open(self._path, "rb") as old:
            for number, line in enumerate(old, 1):
                record = self._arrived.get(number)
                new.write(_with_earlier_bounds(record, line).encode() if record else line)
        self._arrived.clear()
        self._rewrite_at = perf_counter() + _REST * (perf_counter() - began)


def _is_torn(line: bytes) -> bool:
    if line.endswith(b"\n") or len(line) == MAX_LINE_LENGTH:
        return False
    # After a power cut, a file may end in zeros.
    return _OPENING.startswith(line.rstrip(b"\0")[: len(_OPENING)])


def _fields(line: bytes, objective: str | None) -> dict[str, Any]:
    if b'"\0:' in line:
        raise InputError("it is UTF-16, as PowerShell's > writes: save it as UTF-8")
    try:
        fields: dict[str, Any] = json.loads(line)
        is_ours = fields["status"] in _STATUSES and {"index", "checksum"} <= fields.keys()
    except (ValueError, KeyError, TypeError, RecursionError):
        is_ours = False
    if not is_ours or not line.endswith(b"\n"):
        raise InputError("`solve --json` did not write this line")
    if (earlier := fields.get("objective")) != objective:
        option = f"with --optimal {earlier}" if earlier else "without --optimal"
        raise InputError(f"it was written {option}")
    return fields


def _matching(fields: dict[str, Any], item: Item) -> Item:
    if item is None:
        raise InputError("it has more results than this run has levels")
    file, entry = item
    if (fields["index"], fields["checksum"]) != (entry.index, entry.checksum):
        raise InputError(f"this result is not for level {entry.index} of {file}")
    return item


def _with_earlier_bounds(record: str, earlier: bytes) -> str:
    """A proof that meets a limit again keeps the better solution and bound of its two tries."""
    new = json.loads(record)
    if "objective" not in new or not new["status"].endswith("limit"):
        return record
    tries = new, json.loads(earlier)
    measure = new["objective"].split("-")[0]
    solutions = [moves for fields in tries if isinstance(moves := fields.get("best_solution"), str)]
    bounds = [bound for fields in tries if isinstance(bound := fields.get("lower_bound"), int)]
    new["best_solution"] = min(solutions, key=lambda moves: cost(moves, measure), default=None)
    new["lower_bound"] = max(bounds, default=None)
    return f"{encode(new)}\n"
