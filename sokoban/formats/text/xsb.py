"""XSB and its dialects: .txt, .sok, run-length boards and Boxoban. One reader takes them all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee

from sokoban.formats.boards import parsing
from sokoban.formats.entry import Entry, Game, Header
from sokoban.formats.source import chunks_of
from sokoban.formats.text import notes, scanner, sok
from sokoban.formats.text.lines import BLANK, Line, lines_in

MAX_BOARDS_AHEAD = 10_000

# All that most large files have between two boards, which is much quicker to match than to parse.
_PLAIN_PROSE = re.compile(
    r"\n+(?:(?P<name>Solution(?: \([a-z ]+\))?)\n(?P<game>(?:[lurdLURD0-9]+(?<!\d)\n)+)\n+)?"
    rf"(?:(?:; ?|(?=\d+\n))(?P<title>{sok.PLAIN_TITLE.pattern})[ \t]*\n+)?"
)


def read(text: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    sections = scanner.sections(chunks_of(text), legend)
    prose, line, rows = next(sections)
    lines = [Line("text", ln.text) if ln.kind == "moves" else ln for ln in lines_in(prose)]
    titles_lead, sections = _do_titles_lead(lines, sections)
    details = _read_header(lines, header, titles_lead)
    for prose, next_line, next_rows in sections:
        text = rows[:-1].replace("\n\n", "\n")  # without the blank lines that had cut it
        if next_rows and not details.lines and (plain := _PLAIN_PROSE.fullmatch(prose)):
            title, details.heading = details.heading, plain["title"] or ""
            entry = parsing.entry(text, line, legend, title, header.author)
            if plain["game"]:
                entry.games = (Game(plain["game"].replace("\n", ""), plain["name"]),)
        else:
            entry = parsing.entry(text, line, legend)
            lines = lines_in(prose)
            start = len(lines)
            if next_rows:
                notes.relabel_word(lines, details, entry.level)
                start = notes.heading_start(lines, details, titles_lead)
            details.read_below(lines[:start], entry.level)
            entry = _described(entry, details, header.author)
            details = notes.heading_of(lines[start:])
        yield entry
        line, rows = next_line, next_rows


def _do_titles_lead(
    opening: list[Line], sections: Iterator[scanner.PlacedSection]
) -> tuple[bool, Iterator[scanner.PlacedSection]]:
    """Tell whether `Title:` goes above each board, and return the sections still whole.

    It does if one stands over the first board, and over a later one if there are more, and none
    hangs from a board or ends the file. Otherwise the first is the collection's, and each other is
    for the board above it.
    """
    if notes.title_start(opening) is None:
        return False, sections
    sections, ahead = tee(sections)
    has_another = False
    for number, (prose, _, rows) in enumerate(islice(ahead, MAX_BOARDS_AHEAD), 1):
        lines = lines_in(prose) if "title" in prose.lower() else []
        if not rows:
            return (has_another or number == 1) and not notes.has_title(lines), sections
        if BLANK in lines and notes.has_title(lines[: lines.index(BLANK)]):
            return False, sections
        has_another |= notes.title_start(lines) is not None
    return has_another, sections


def _read_header(lines: list[Line], header: Header, titles_lead: bool) -> notes.Details:
    """Fill in the header, and return the first board's heading."""
    start = notes.heading_start(lines, None, titles_lead)
    about, heading = notes.Details(lines=lines[:start]), notes.heading_of(lines[start:])
    header.title = about.take("collection", "title", "set") or heading.take("collection")
    header.author = about.take("author", "copyright")
    header.notes = about.notes.strip()
    return heading


def _described(entry: Entry, details: notes.Details, default_author: str) -> Entry:
    title, author = details.take_title(), details.take("author", "copyright") or default_author
    board = entry.level.replace(title=title, author=author) if entry.level else entry.board
    entry = Entry(board, 0, entry.line, title, author, entry.text, notes=details.notes)
    entry.games = tuple(details.games)
    return entry
