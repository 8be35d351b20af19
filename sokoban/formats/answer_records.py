"""Reading back the line that `sokoban solve` writes for each level, readable or JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from sokoban.errors import FormatError

_REPORT_LINE = re.compile(
    r"(?:(?P<file>.*?), )??level (?P<index>\d{1,18})(?: \(.*\))?: "
    r"(?P<outcome>(?:solved|unsolvable|out of|invalid)[^:()]*)(?:: (?P<moves>[^:]+))?"
)
_NOT_A_RECORD = re.compile(r"\Z|Solved [\d,]+ of |sokoban: ")  # a gap, the summary, a message


class Record(NamedTuple):
    file: str
    position: int
    games: tuple[str, ...]


def read(lines: Iterable[str], *, is_json: bool) -> Iterator[Record]:
    return starmap(_json_record if is_json else _readable_record, _numbered(lines))


def is_readable(lines: Iterable[str]) -> bool:
    """Return whether these lines start as `solve`'s for a person do."""
    _, first = next(_numbered(lines), (0, ""))
    return bool(_REPORT_LINE.fullmatch(first))


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    texts = enumerate(map(str.strip, lines), 1)
    return ((line, text) for line, text in texts if not _NOT_A_RECORD.match(text))


def _readable_record(line: int, text: str) -> Record:
    found = _REPORT_LINE.fullmatch(text)
    if found is None:
        raise FormatError(f"expected a line of `sokoban solve`, found {text[:40]!r}", line=line)
    games = (found["moves"] or "",) if found["outcome"].startswith("solved") else ()
    if games == ("",) and not found["outcome"].startswith("solved with 0 "):
        raise FormatError("no solution here: check the file that --output named", line=line)
    return Record(found["file"] or "", int(found["index"]), games)


def _json_record(line: int, text: str) -> Record:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case {"index": int(index), "solution": str() | None as moves} if index > 0:
            return Record(str(fields.get("file", "")), index, () if moves is None else (moves,))
    raise FormatError(
        'expected a JSON object a line, with an "index" from 1 and a "solution"', line=line
    )
