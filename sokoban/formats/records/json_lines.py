"""JSON Lines: one level a line. The first may also describe the collection.

The same objects are read from a JSON document.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from sokoban.errors import FormatError
from sokoban.formats.boards import parsing
from sokoban.formats.entry import SOLUTION, Entry, Game, Header
from sokoban.formats.records import json_document, json_values
from sokoban.formats.source import lines_of
from sokoban.formats.text.lines import MOVES

Record = tuple[int, str, object]
"""A level's line, the key that it has in a document, and its value or its `FormatError`."""

_TEXTS = ("title", "author", "notes")
KEYS = frozenset([*_TEXTS, "board", "solutions", "saved_games"])
_MAX_KEYS_NAMED = 30
_RESULTS = "holds the results of `sokoban solve`, which have no boards"
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these raw, but terminals obey them and some readers take them for line ends.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")
# `\ud800` is valid JSON but no character. Undecoded bytes, which escape as `\udc80` and up, pass.
_HALF_PAIRS = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def read(pieces: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    """A file of one value that is no level is a document. Any other has a level a value."""
    values = json_values.values_in(lines_of(pieces))
    head = list(islice(values, 1))
    if head and not (isinstance(head[0][1], FormatError) or json_document.board_key(head[0][1])):
        head += islice(values, 1)
        if len(head) == 1:
            line, document = head[0]
            about, levels = json_document.split(document)
            inner = about.get("collection")
            _describe(header, inner if isinstance(inner, dict) else about)
            return entries(((line, *level) for level in levels), header, legend, is_document=True)
    return entries(((line, "", value) for line, value in chain(head, values)), header, legend)


def entries(
    records: Iterable[Record], header: Header, legend: str, is_document: bool = False
) -> Iterator[Entry]:
    for index, (line, key, value) in enumerate(records, 1):
        try:
            if isinstance(value, FormatError):
                raise value
            fields = _as_object(key, value)
            if index == 1 and isinstance(fields.get("collection"), dict):
                _describe(header, fields.pop("collection"))
            entry = _entry(fields, line, header.author, legend)
        except FormatError as error:
            if index == 1 and error.cause == _RESULTS:  # Every line would fail alike.
                raise FormatError(_RESULTS, line=line) from None
            entry = Entry(error, index, line, _HALF_PAIRS.sub("\ufffd", key))
        if entry.error:
            entry.error.line = line
            if is_document:  # The line is the whole document's.
                entry.error.cause = f"level {index}: {entry.error.cause}"
        yield entry


def _as_object(key: str, value: object) -> dict[str, Any]:
    """Return a level in its usual form: an object with a "board" and perhaps a "title"."""
    fields = value if isinstance(value, dict) else {"board": value}
    if "board" not in fields and (alias := json_document.board_key(fields)):
        fields["board"] = fields.pop(alias)
    if "title" not in fields and (title := _name(fields) or key):
        fields["title"] = title
    return fields


def _name(fields: dict[str, Any]) -> str:
    return name if isinstance(name := fields.get("name"), str) else ""


def _describe(header: Header, about: Any) -> None:
    header.title, header.author, header.notes = [_text(about, key) for key in _TEXTS]
    header.title, header.notes = header.title or _name(about), header.notes.strip()
    header.fields = {key: value for key, value in about.items() if key not in _TEXTS}


def _entry(fields: dict[str, Any], line: int, author: str, legend: str) -> Entry:
    title, notes = _text(fields, "title"), _text(fields, "notes")
    author = _text(fields, "author") or author
    text = _board(fields)
    if not text:
        raise FormatError(_RESULTS if "checksum" in fields else lacking("board", fields))
    entry = parsing.entry(text, line, legend, title, author)
    entry.notes, entry.games = notes, _games(fields)
    if not KEYS.issuperset(fields):
        entry.fields = {key: value for key, value in fields.items() if key not in KEYS}
    return entry


def lacking(key: str, keys: Iterable[str]) -> str:
    """Say that a record has these keys, but not the one that is wanted."""
    others = [f'"{other[:40]}"' for other in islice(keys, _MAX_KEYS_NAMED) if other != key]
    return f'no "{key}"' + (f" among the fields {', '.join(others)}" if others else "")


def _board(fields: dict[str, Any]) -> str:
    if isinstance(rows := fields.get("board"), list):
        rows = ["".join(map(str, row)) if isinstance(row, list) else row for row in rows]
        return "\n".join([row.rstrip("\r\n") for row in _texts({"board": rows}, "board")])
    return "".join(_texts(fields, "board")).replace("\r\n", "\n").strip("\n")


def _games(fields: dict[str, Any]) -> tuple[Game, ...]:
    """Return "saved_games", and the solutions that are not among them."""
    saved = fields.get("saved_games") or []
    if not isinstance(saved, list) or not all(isinstance(game, dict) for game in saved):
        raise FormatError('"saved_games" is not a list of objects')
    games = [Game(*[_text(game, key) for key in Game._fields]) for game in saved]
    for key in "solutions", "solution":
        if key in fields:
            known = {game.moves for game in games} if games else ()
            games += [Game(moves) for moves in _texts(fields, key) if moves not in known]
    for game in games:
        if game.moves and not MOVES.fullmatch(game.moves):
            raise FormatError(f"a solution is not in LURD: {game.moves[:40]!r}")
    return tuple(games)


def _text(fields: dict[str, object], key: str) -> str:
    value = fields.get(key, "")
    if type(value) is str and value.isascii():
        return value
    return str(value) if type(value) is int else "\n".join(_texts(fields, key))


def _texts(fields: dict[str, object], key: str) -> list[str]:
    if (value := fields.get(key)) is None:
        return []
    texts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise FormatError(f'"{key}" is neither a string nor a list of strings')
    return [text if text.isascii() else _HALF_PAIRS.sub("\ufffd", text) for text in texts]


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    about = {key: getattr(header, key) for key in _TEXTS if getattr(header, key)}
    about.update(header.fields)
    for entry in entries:
        fields = _fields(entry)
        if about:
            fields["collection"], about = about, {}
        yield f"{encode(fields)}\n"


def _fields(entry: Entry) -> dict[str, object]:
    games = entry.games
    solutions = entry.solutions if games else ()
    fields: dict[str, object] = {
        "title": entry.title,
        "author": entry.author,
        "board": "\n".join(entry.rows),
        "notes": entry.notes,
        "solutions": solutions,
    }
    if len(solutions) < len(games) or [g for g in games if g.notes or g.title != SOLUTION]:
        fields["saved_games"] = [{"title": game.title, **game._asdict()} for game in games]
    if entry.fields:
        fields.update(entry.fields)
        if solutions and fields.get("solution") not in (None, *solutions):  # It was spelt out.
            fields["solution"] = solutions[-1]
    return fields


def encode(value: object) -> str:
    """Return JSON on one line. Undecoded bytes are left for the output to replace."""
    text = _ENCODE(value)
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
