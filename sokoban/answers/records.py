"""Answers that come as records: the lines of `sokoban solve`, JSON objects or rows of CSV."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from sokoban.errors import FormatError
from sokoban.formats.records import csv_rows, json_values
from sokoban.formats.records.csv_rows import Layout
from sokoban.formats.records.json_lines import lacking

_REPORT_LINE = re.compile(
    r"(?:(?P<file>.{0,4096}?), )??level (?P<index>\d{1,18})(?: \(.*\))?: "
    r"(?P<outcome>(?:solved|unsolvable|out of|invalid)[^:()]*)(?:: (?P<moves>[^:]+))?"
)
_REMARK = re.compile(r"Solved\s[\d,]+\sof\s|sokoban: ")  # the summary, or a message
_INDEX = re.compile(r"([1-9][0-9]{0,17})(?:\.0)?")  # as data frames and CSV leave it, too
# A record that has a prompt or a reply is a log's, so its other fields are no answers.
LOG_KEY = re.compile(
    r"(?=\w*\Z)\w*(?:reply|replies|response|resp|completion|generation|output|choice|message"
    r"|result|prediction|prompt|question)s?(?:_\w*)?",
    re.IGNORECASE,
)
# A JSON reply has only its answer and its reasons. Any other field makes the object a record.
REPLY_KEY = re.compile(
    r"(?:(?:final_)?answer|solution|move|action|pushes|step|plan|why|reason(?:ing)?|thought"
    r"|think(?:ing)?|analysis|explanation)s?",
    re.IGNORECASE,
)
_ONE_MOVE = re.compile("(?i:left|up|right|down|[lurdwas])")
_MAX_LISTS = 4  # one inside another, in a reply's field

Fields = dict[str, Any]
Objects = Iterator[tuple[int, Fields]]


class Record(NamedTuple):
    """The games for a level. It may say which, by `number`, `file` and the board's `checksum`."""

    line: int
    games: Sequence[str]
    number: int | None
    file: str = ""
    checksum: object = None


def is_report(lines: Iterable[str]) -> bool:
    """Return whether these lines start as `solve`'s for a person do."""
    return bool(_report_line(next(filter(None, _unwrapped(lines)), "")))


def read_report(lines: Iterable[str]) -> Iterator[Record]:
    for line, text in enumerate(_unwrapped(lines), 1):
        if not text:
            continue
        if (found := _report_line(text)) is None:
            cause = f"expected a line of `sokoban solve`, found {text[:40]!r}"
            raise FormatError(cause, line=line)
        games = (found["moves"] or "",) if found["outcome"].startswith("solved") else ()
        if games == ("",) and not found["outcome"].startswith("solved with 0 "):
            raise FormatError("no solution here: check the file that --output named", line=line)
        yield Record(line, games, int(found["index"]), found["file"] or "")


def _report_line(text: str) -> re.Match[str] | None:
    return _REPORT_LINE.fullmatch(text.replace("\N{NO-BREAK SPACE}", " "))


def opening(head: list[str], reply_field: str | None) -> tuple[Collection[str], Layout | None]:
    """Return the keys of the record that these lines start with, and its layout if it is CSV."""
    text = "".join(_unwrapped(head)).removeprefix("[").lstrip()
    if text.startswith("{"):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder().raw_decode(text)[0], None
        return re.findall(r'[{,]\s*"(\w+)"\s*:', text), None  # It is long, or torn.
    layout = csv_rows.layout_of(head, (reply_field or "solution").__eq__)
    layout = layout or csv_rows.layout_of(head, LOG_KEY.fullmatch)
    # A sentence, or a heading, may have such a word too. And in a table of one column, an empty
    # reply would be an empty row.
    if layout and layout.names[1:] and (reply_field or " " not in "".join(layout.names)):
        return layout.names, layout
    return (), None


def read_objects(lines: Iterable[str], layout: Layout | None) -> Objects:
    """Yield the rows of CSV, or the objects of JSON Lines or of an array, with their lines."""
    values = csv_rows.records(lines, layout) if layout else json_values.values_in(_unwrapped(lines))
    for line, value in values:
        if isinstance(value, FormatError):
            raise FormatError(value.cause, line=line)
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict):
                raise FormatError("expected a JSON object a line, or an array of them", line=line)
            yield line, item


def read_solutions(objects: Objects) -> Iterator[Record]:
    for line, fields in objects:
        if not isinstance(game := fields.get("solution", False), str | None):
            cause = '"solution" is neither text nor null' if "solution" in fields else ""
            raise FormatError(cause or lacking("solution", fields), line=line)
        record = _record(line, fields, () if game is None else (game,), is_numbered=True)
        yield record._replace(checksum=fields.get("checksum"))


def read_replies(objects: Objects, field: str, is_one_level: bool) -> Iterator[Record]:
    """Yield each record's replies, and nothing else of it. A failed request may have left none."""
    head = list(islice(objects, 2))
    path = [field] if head and field in head[0][1] else field.split(".")
    if len(head) == 1:
        ((line, document),) = head
        results, path = _results(document, path, is_one_level)
        head = [(line, fields) for fields in results]
    waiting: list[Record] = []  # until a record shows that the field's name is right
    has_field = False
    for line, fields in chain(head, objects):
        replies = _at(fields, path, line)
        games = [reply or "" for reply in replies] or [""]
        if games[1:] and all(map(_ONE_MOVE.fullmatch, games)):
            raise FormatError(f'"{field}" lists single moves, and not replies', line=line)
        waiting.append(_record(line, fields, games, is_numbered="index" in head[0][1]))
        if has_field := has_field or bool(replies):
            yield from waiting
            waiting.clear()
    if waiting:
        line, fields = head[0]
        raise FormatError(f"{lacking(field, fields)}: --reply-field names the reply's", line=line)


def _results(
    document: Fields, path: list[str], is_one_level: bool
) -> tuple[list[Fields], list[str]]:
    """Return the records that a log of one object lists, and the path within each."""
    for key, value in document.items():
        if value and isinstance(value, list) and all(isinstance(item, dict) for item in value):
            if path[0] not in document and any(path[0] in item for item in value):
                return value, path
            if key == path[0] and path[1:] and not (is_one_level or "index" in document):
                return value, path[1:]
    return [document], path


def _at(value: object, path: list[str], line: int, depth: int = 0) -> list[str | None]:
    """Return the texts at the end of a path of keys, through every item of a list on the way."""
    if isinstance(value, list) and depth < _MAX_LISTS:
        return [text for item in value for text in _at(item, path, line, depth + 1)]
    if isinstance(value, dict) and value.get("role") in ("system", "developer", "user", "tool"):
        return []  # In a chat, only the model's own messages are replies.
    if value is None or (isinstance(value, str) and not path):
        return [value]
    if not path:
        inner = f": it has {', '.join(islice(value, 10))}" if isinstance(value, dict) else ""
        raise FormatError(f"the field of the reply is not text{inner}", line=line)
    if isinstance(value, dict) and path[0] in value:
        return _at(value[path[0]], path[1:], line)
    return []


def _record(line: int, fields: Fields, games: Sequence[str], *, is_numbered: bool) -> Record:
    if not (is_numbered or "index" in fields):
        return Record(line, games, None)
    if not (is_numbered and (index := _INDEX.fullmatch(str(fields.get("index")).strip()))):
        raise FormatError(
            'expected an "index" in every record: the level\'s number, from 1', line=line
        )
    return Record(line, games, int(index[1]), str(fields.get("file") or ""))


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Blank out what stands round the records."""
    return json_values.unwrapped("" if _REMARK.match(ln) else ln for ln in map(str.strip, lines))
