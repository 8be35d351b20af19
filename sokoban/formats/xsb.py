"""XSB and its dialects: .txt, .sok, run-length boards and Boxoban. One reader takes them all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from sokoban.errors import FormatError
from sokoban.formats import board, text_scan
from sokoban.formats.entry import PLACEHOLDER, Entry, Header
from sokoban.formats.source import chunks_of
from sokoban.formats.text_notes import (
    COMMENT_END,
    COMMENT_START,
    Details,
    heading_start,
    is_markup,
    lines_in,
)

_PLAIN_TITLE = re.compile(r"\w(?:[^\r\n:]*[^\s:])?")
# All that most large files have between two boards, which is much quicker to match than to parse.
_PLAIN_PROSE = re.compile(
    r"\n+(?:Solution\n(?P<game>(?:[lurdLURD]+\n)+)\n+)?"
    rf"(?:(?:; ?|(?=\d+\n))(?P<title>{_PLAIN_TITLE.pattern})[ \t]*\n+)?"
)
_KEY_AND_VALUE = re.compile(r"\w[\w -]*:.*")
_LINE_END = re.compile(r"\r\n?|\n")
_LINE_OF_MOVES = re.compile(r".{69}[^lurdLURD]*[lurdLURD](?=.*?[lurdLURD])|.+")


def read(text: Iterable[str], header: Header) -> Iterator[Entry]:
    sections = _numbered(text_scan.sections(chunks_of(text)))
    prose, line, rows = next(sections)
    details: Details | str = _read_header(lines_in(prose), header)
    for index, (prose, next_line, next_rows) in enumerate(sections, 1):
        following: Details | str
        if plain := next_rows and _PLAIN_PROSE.fullmatch(prose):
            entry = _entry(index, line, rows, details, header.author)
            entry.solutions = (plain["game"].replace("\n", ""),) if plain["game"] else ()
            following = plain["title"] or ""
        else:
            details = Details(details) if isinstance(details, str) else details
            following = _share_out(lines_in(prose), details, is_last=not next_rows)
            entry = _entry(index, line, rows, details, header.author)
        yield entry
        line, rows, details = next_line, next_rows, following


def _numbered(sections: Iterator[text_scan.Section]) -> Iterator[tuple[str, int, str]]:
    """Put between each section's prose and its board the line where the board starts."""
    line = 1
    try:
        for prose, rows in sections:
            line += prose.count("\n")
            yield prose, line, rows
            line += rows.count("\n")
    except FormatError as error:
        error.line = error.line or line
        raise


def _read_header(lines: list[str], header: Header) -> Details:
    """Fill in the header, and return the first board's heading."""
    start = heading_start(lines, None)
    notes = Details(more_keys=("collection", "set"))
    notes.read_notes(lines[:start])
    header.title = notes.properties["collection"] or notes.title or notes.properties["set"]
    header.author = notes.author
    header.notes = "\n".join(notes.notes)
    return _heading(lines[start:])


def _share_out(lines: list[str], above: Details, *, is_last: bool) -> Details:
    """Give the board above its notes, and return the next board's heading."""
    start = len(lines) if is_last else heading_start(lines, above)
    above.read_below(lines[:start])
    return _heading(lines[start:])


def _heading(lines: list[str]) -> Details:
    details = Details()
    details.read_above([line for line in lines if line])
    return details


def _entry(index: int, line: int, rows: str, details: Details | str, author: str) -> Entry:
    """Make an entry from a board and its details, or its title where that is all."""
    text = rows[:-1].replace("\n\n", "\n")  # without the blank lines that had cut it
    if isinstance(details, str):
        return Entry(board.parse(text, line, details, author), index, line, details, author, text)
    entry = _entry(index, line, rows, details.title, details.author or author)
    entry.notes = "\n".join(details.notes)
    # A heading with no moves is a solution only where none are needed.
    is_solved = entry.level and entry.level.is_solved()
    entry.solutions = tuple([moves for moves in details.solutions if moves or is_solved])
    return entry


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    yield header_text(header)
    for entry in entries:
        yield record(entry, f"; {entry.title}", rows_text(entry), entry.solutions)


def header_text(header: Header) -> str:
    lines = _properties(Collection=header.title, Author=header.author) + _comment(header.notes)
    return "\n".join([*lines, "", ""]) if lines else ""


def record(entry: Entry, heading: str, rows: str, games: Iterable[str]) -> str:
    """Return an entry's text. A title that `heading` would garble becomes a property."""
    has_heading = _PLAIN_TITLE.fullmatch(entry.title) and (
        heading != entry.title or _is_safe(heading)
    )
    lines = [heading, rows] if has_heading else [rows]
    lines += _properties(Title="" if has_heading else entry.title, Author=entry.author)
    if entry.notes:
        notes = _LINE_END.split(entry.notes)
        are_properties = all(_KEY_AND_VALUE.fullmatch(note) and _is_safe(note) for note in notes)
        lines += notes if are_properties else _comment(entry.notes)
    for moves in games:
        lines += ["", "Solution", *_LINE_OF_MOVES.findall(moves)]
    if entry.error:
        lines.append("")  # Across a single blank line, it could join the next board.
    return "\n".join([*lines, "", ""])


def rows_text(entry: Entry) -> str:
    """Return the board, in such a way that it reads back as one."""
    text = "\n".join([row if "#" in row else f"{row}-" for row in entry.rows])
    if entry.error and not text_scan.is_one_board(f"{text}\n"):
        return PLACEHOLDER
    return text


def _is_safe(line: str) -> bool:
    """Return whether a line of the user's text reads back as mere text."""
    return line.isdecimal() or (text_scan.is_prose(line) and not is_markup(line))


def _properties(**values: str) -> list[str]:
    return [f"{key}: {_LINE_END.sub(' ', value)}" for key, value in values.items() if value]


def _comment(notes: str) -> list[str]:
    lines = [line if _is_safe(line.strip()) else f"; {line}" for line in _LINE_END.split(notes)]
    return [COMMENT_START, *lines, COMMENT_END] if notes else []
