"""XSB and its dialects: .txt, .sok, run-length boards and Boxoban. One reader takes them all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee

from sokoban.formats import board, sok, text_notes, text_scan
from sokoban.formats.entry import Entry, Game, Header
from sokoban.formats.source import chunks_of
from sokoban.formats.text_lines import BLANK, Line, lines_in
from sokoban.formats.text_notes import Details, has_title, heading_of, heading_start, title_start
from sokoban.level import Level

MAX_BOARDS_AHEAD = 10_000

# All that most large files have between two boards, which is much quicker to match than to parse.
_PLAIN_PROSE = re.compile(
    r"\n+(?:(?P<name>Solution(?: \([a-z ]+\))?)\n(?P<game>(?:[lurdLURD]+\n)+)\n+)?"
    rf"(?:(?:; ?|(?=\d+\n))(?P<title>{sok.PLAIN_TITLE.pattern})[ \t]*\n+)?"
)


def read(text: Iterable[str], header: Header, legend: str = "") -> Iterator[Entry]:
    sections = text_scan.sections(chunks_of(text), legend)
    prose, line, rows = next(sections)
    lines = [Line("text", ln.text) if ln.kind == "moves" else ln for ln in lines_in(prose)]
    titles_lead, sections = _do_titles_lead(lines, sections)
    details: Details | str = _read_header(lines, header, titles_lead)
    for index, (prose, next_line, next_rows) in enumerate(sections, 1):
        text = rows[:-1].replace("\n\n", "\n")  # without the blank lines that had cut it
        plain = next_rows and _PLAIN_PROSE.fullmatch(prose)
        if plain and isinstance(details, str):
            level = board.parse(text, line, details, header.author, legend)
            entry = Entry(level, index, line, details, header.author, text)
            if plain["game"]:
                entry.games = (Game(plain["game"].replace("\n", ""), plain["name"]),)
            details = plain["title"] or ""
        else:
            entry = Entry(board.parse(text, line, legend=legend), index, line, text=text)
            above = Details(details) if isinstance(details, str) else details
            details = _share_out(lines_in(prose), above, entry.level, titles_lead, not next_rows)
            _describe(entry, above, header.author)
        yield entry
        line, rows = next_line, next_rows


def _do_titles_lead(
    opening: list[Line], sections: Iterator[text_scan.PlacedSection]
) -> tuple[bool, Iterator[text_scan.PlacedSection]]:
    """Tell whether `Title:` goes above each board, and return the sections still whole.

    It does if one stands over the first board and the second, and none hangs from a board or ends
    the file. Otherwise the first is the collection's, and each other is for the board above it.
    """
    if title_start(opening) is None:
        return False, sections
    sections, ahead = tee(sections)
    for number, (prose, _, rows) in enumerate(islice(ahead, MAX_BOARDS_AHEAD), 1):
        lines = lines_in(prose)
        if not rows:
            return not has_title(lines), sections
        hangs = BLANK in lines and has_title(lines[: lines.index(BLANK)])
        if hangs or (number == 1 and title_start(lines) is None):
            return False, sections
    return True, sections


def _read_header(lines: list[Line], header: Header, titles_lead: bool) -> Details | str:
    """Fill in the header, and return the first board's heading."""
    start = heading_start(lines, None, titles_lead)
    about, heading = Details(lines=lines[:start]), heading_of(lines[start:])
    header.title = about.take("collection", "title", "set") or heading.take("collection")
    header.author = about.take("author", "copyright")
    header.notes = about.notes.strip()
    return heading if heading.lines else heading.heading


def _share_out(
    lines: list[Line], above: Details, level: Level | None, titles_lead: bool, is_last: bool
) -> Details | str:
    """Give the board above its notes and games, and return the next board's heading."""
    start = len(lines)
    if not is_last:
        text_notes.relabel_word(lines, above, level)
        start = heading_start(lines, above, titles_lead)
    above.read_below(lines[:start], level)
    heading = heading_of(lines[start:])
    return heading if heading.lines else heading.heading


def _describe(entry: Entry, details: Details, default_author: str) -> None:
    entry.title = details.take_title()
    entry.author = details.take("author", "copyright") or default_author
    entry.notes, entry.games = details.notes, tuple(details.games)
    entry.level = entry.level and entry.level.replace(title=entry.title, author=entry.author)


def write(entries: Iterable[Entry], header: Header) -> Iterator[str]:
    yield sok.header_text(header)
    for entry in entries:
        yield sok.titled(entry, f"; {entry.title}", sok.rows_text(entry))
