"""The XML format .slc. It is read as a stream, and nothing that it names is fetched."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from xml.parsers import expat

from sokoban.errors import FormatError
from sokoban.formats.boards import parsing
from sokoban.formats.entry import Entry, Header

MAX_ENTITY_LENGTH = 256
MAX_LEVEL_LENGTH = 1 << 22

# The collection's notes hold these elements as properties, as a text file does.
_CONTACTS = {"Email": "e-?mail", "Url": "url|homepage|web ?site"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = str.maketrans({"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})
# XML cannot hold undecoded bytes, so they cross the parser as characters for private use.
_DISGUISE = {0xDC00 + byte: 0x10FE00 + byte for byte in range(128, 256)}
_UNDISGUISE = {private: byte for byte, private in _DISGUISE.items()}


def read(text: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    pieces = filter(None, text)
    first = next(pieces, "")
    start = len(first) - len(first.lstrip())  # XML allows nothing before its declaration
    parser = _Parser(header, legend, first.count("\n", 0, start))
    for piece in chain([first[start:]], pieces, [""]):
        try:
            parser.feed(piece)
        finally:
            yield from parser.entries  # those before a fault still count
        parser.entries.clear()


class _Parser:
    def __init__(self, header: Header, legend: str, skipped_lines: int) -> None:
        self.entries: list[Entry] = []
        self._header, self._legend, self._skipped_lines = header, legend, skipped_lines
        self._level: dict[str, str] | None = None
        self._line = self._row_line = 0  # of the level, and of its first row
        self._fed = self._expanded = 0  # characters since the last level
        self._about: list[tuple[str, str]] = []  # each element of the notes, with its text
        self._rows: list[str] = []
        self._text: list[str] = []
        self._expat = expat.ParserCreate()
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._characters
        self._expat.EntityDeclHandler = self._check_entity
        self._expat.SkippedEntityHandler = self._undeclared_entity

    def feed(self, chunk: str) -> None:
        """Parse more of the document. An empty chunk ends it."""
        try:
            self._expat.Parse(chunk if chunk.isascii() else chunk.translate(_DISGUISE), not chunk)
        except expat.ExpatError as error:
            raise self._fault(f"malformed XML: {expat.ErrorString(error.code)}") from None
        if not chunk:  # Some of the notes may follow the levels.
            self._header.notes = _notes(self._about)
        self._fed += len(chunk)
        self._check_length(self._fed)

    def _check_length(self, length: int) -> None:
        if length > MAX_LEVEL_LENGTH:
            raise self._fault(f"a level or its notes run past {MAX_LEVEL_LENGTH:,} characters")

    def _here(self) -> int:
        return self._expat.CurrentLineNumber + self._skipped_lines

    def _fault(self, cause: str) -> FormatError:
        return FormatError(cause, line=self._here())

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._text.clear()
        if name == "L":
            if not self._rows:
                self._row_line = self._here()
        elif name == "Level":
            self._level, self._rows = attributes, []
            self._line = self._row_line = self._here()
            self._header.notes = self._header.notes or (_notes(self._about) if self._about else "")
        elif name == "LevelCollection":
            self._header.author = _plain(attributes.get("Copyright", ""))

    def _characters(self, text: str) -> None:
        self._text.append(text)
        self._expanded += len(text)
        self._check_length(self._expanded)

    def _end(self, name: str) -> None:
        text = "".join(self._text)
        if name == "L":
            self._rows.append(text if text.isascii() else text.translate(_UNDISGUISE))
        elif self._level is not None:
            if name == "Level":
                self._finish(self._level)
        elif name == "Title":
            self._header.title = _plain(text)
        elif name in ("Description", *_CONTACTS) and text.strip():
            self._about.append((name, _plain(text)))
        self._text.clear()

    def _finish(self, attributes: dict[str, str]) -> None:
        title = _plain(attributes.get("Id", ""))
        author = _plain(attributes.get("Copyright", "")) or self._header.author
        entry = parsing.entry("\n".join(self._rows), self._row_line, self._legend, title, author)
        entry.line = self._line
        self.entries.append(entry)
        self._level, self._rows = None, []
        self._fed = self._expanded = 0

    def _check_entity(self, name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None:
            raise self._fault(f"the entity {name!r} names another file, and none is ever fetched")
        if len(value) > MAX_ENTITY_LENGTH or re.search(r"&(?!#|amp;|lt;|gt;|quot;|apos;)", value):
            raise self._fault(
                f"the entity {name!r} is past the limit: "
                f"{MAX_ENTITY_LENGTH} characters, with no entity inside"
            )

    def _undeclared_entity(self, name: str, _is_parameter: bool) -> None:
        """The unread DTD may have declared it. HTML's names are the usual ones."""
        self._characters(html.unescape(f"&{name};"))


def _plain(text: str) -> str:
    return text.translate(_UNDISGUISE).strip()


def _notes(elements: list[tuple[str, str]]) -> str:
    """Return the description, and below it each contact that it does not give itself."""
    description = "\n".join([text for name, text in elements if name == "Description"])
    given = {name: _contact(description, name) for name in _CONTACTS}
    others = [f"{name}: {text}" for name, text in elements if name in given and text != given[name]]
    return "\n".join([description, *others]).lstrip()


def _contact(notes: str, element: str) -> str:
    """Return what the last line with one of an element's keys says."""
    values = re.findall(rf"(?im)^(?:{_CONTACTS[element]}) *:(.*)", notes)
    return values[-1].strip() if values else ""


def _about(notes: str) -> str:
    """Return the elements for a collection's notes."""
    contacts = ""
    for element in reversed(_CONTACTS):
        if value := _contact(notes, element):
            contacts = f"  <{element}>{_escaped(value)}</{element}>\n{contacts}"
            rest = notes.rpartition("\n")[0]
            if _notes([("Description", rest), (element, value)]) == notes:  # Reading puts it back.
                notes = rest
    return f"  <Description>{_escaped(notes)}</Description>\n{contacts}"


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    yield (
        '<?xml version="1.0" encoding="utf-8"?>\n<SokobanLevels>\n'
        f"  <Title>{_escaped(header.title)}</Title>\n{_about(header.notes)}"
        f"  <LevelCollection Copyright={_quoted(header.author)}>\n"
    )
    for entry in entries:
        rows = entry.rows
        size = f'Width="{max(map(len, rows))}" Height="{len(rows)}"'
        author = f" Copyright={_quoted(entry.author)}" if entry.author != header.author else ""
        body = "</L>\n      <L>".join(rows if entry.level else map(_escaped, rows))
        yield (
            f"    <Level Id={_quoted(entry.title)} {size}{author}>\n"
            f"      <L>{body}</L>\n    </Level>\n"
        )
    yield "  </LevelCollection>\n</SokobanLevels>\n"


def _escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text), quote=False)


def _quoted(text: str) -> str:
    return '"' + _escaped(text).replace('"', "&quot;").translate(_ESCAPES) + '"'
