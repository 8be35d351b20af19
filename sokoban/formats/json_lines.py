"""JSON Lines: one level a line. The first may also describe the collection."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from sokoban.errors import FormatError
from sokoban.formats import board
from sokoban.formats.entry import Entry, Header
from sokoban.formats.source import lines_of
from sokoban.formats.text_notes import MOVES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TEXTS = ("title", "author", "notes")
_RESULTS = "holds the results of `sokoban solve`, which have no boards"
_ENCODE = json.JSONEncoder(ensure_ascii=False).encode
# JSON allows these raw, but terminals obey them and some readers take them for line ends.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")
# `\ud800` is valid JSON but no character. Stray bytes, which escape as `\udc80` and up, pass.
_HALF_PAIRS = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def read(pieces: Iterable[str], header: Header) -> Iterator[Entry]:
    lines = ((line, text) for line, text in enumerate(lines_of(pieces), 1) if text.strip())
    for index, (line, text) in enumerate(lines, 1):
        try:
            fields = _object(text)
            if index == 1 and isinstance(about := fields.get("collection"), dict):
                header.title, header.author, header.notes = [_text(about, key) for key in _TEXTS]
            yield _entry(fields, index, line, header.author)
        except FormatError as error:
            error.line = line
            if index == 1 and (text.strip() in ("[", "{", "[{") or error.cause == _RESULTS):
                raise  # an indented document, or results: every line would fail alike
            yield Entry(error, index, line)


def _object(text: str) -> dict[str, object]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        detail = getattr(error, "msg", "too large")
        raise FormatError(f"expected one JSON object a line ({detail})") from None
    if not isinstance(fields, dict):
        raise FormatError("expected one JSON object a line")
    return fields


def _entry(fields: dict[str, object], index: int, line: int, default_author: str) -> Entry:
    title, author, notes = [_text(fields, key) for key in _TEXTS]
    author = author or default_author
    text = "\n".join(_texts(fields, "board")).replace("\r\n", "\n")
    if not text:
        raise FormatError(_RESULTS if "checksum" in fields else 'no "board" in this object')
    games = (*_texts(fields, "solutions"), *_texts(fields, "solution"))
    if not all(MOVES.fullmatch(moves) for moves in games if moves):
        raise FormatError("a solution is not in LURD")
    level = board.parse(text, line, title, author)
    entry = Entry(level, index, line, title, author, text, notes=notes, solutions=games)
    if entry.error:
        entry.error.line = line
    return entry


def _text(fields: dict[str, object], key: str) -> str:
    value = fields.get(key)
    return str(value) if type(value) is int else "\n".join(_texts(fields, key))


def _texts(fields: dict[str, object], key: str) -> list[str]:
    value = fields.get(key)
    texts: list[Any] = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise FormatError(f'"{key}" is neither a string nor a list of strings')
    return [text if text.isascii() else _HALF_PAIRS.sub("\ufffd", text) for text in texts]


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    about = {key: getattr(header, key) for key in _TEXTS if getattr(header, key)}
    for entry in entries:
        fields = _fields(entry)
        if about:
            fields["collection"], about = about, {}
        yield f"{encode(fields)}\n"


def _fields(entry: Entry) -> dict[str, object]:
    return {
        "title": entry.title,
        "author": entry.author,
        "board": "\n".join(entry.rows),
        "notes": entry.notes,
        "solutions": entry.solutions,
    }


def encode(value: object) -> str:
    """Return JSON on one line. Stray bytes are left for the output to replace."""
    text = _ENCODE(value)
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
