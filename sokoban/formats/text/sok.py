"""Writing .sok: each board under its title line, then its notes and saved games.

The dialects "xsb" and "rle" differ only in the title line and in having run lengths.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sokoban.formats.entry import PLACEHOLDER, Entry, Header
from sokoban.formats.run_length import compress
from sokoban.formats.text import scanner
from sokoban.formats.text.lines import COMMENT_END, COMMENT_START, LABELS, line_of

PLAIN_TITLE = re.compile(rf"[^\W_](?:[^\r\n:{scanner.SEPARATORS}]*[^\s:{scanner.SEPARATORS}])?")

_MARKUP = ("moves", "solution", "comment", "end", "rule", "title")  # kinds and keys of lines
_KEY_AND_VALUE = re.compile(r"\w[\w -]*:.*")
_LINE_END = re.compile(rf"\r\n?|[\n{scanner.SEPARATORS}]")
_LINE_OF_MOVES = re.compile(r".{69}[^lurdLURD]*[lurdLURD](?=.*?[lurdLURD])|.+")


def write(entries: Iterable[Entry], header: Header, dialect: str = "sok") -> Iterator[str]:
    writer = Writer(dialect)
    yield writer.header(header)
    yield from map(writer.record, entries)


class Writer:
    """Makes the pieces of one file, in their order.

    By the specification, a last line of text that stands alone is the next board's title. So where
    a board has no title line, an empty comment keeps it from taking such a line from above.
    """

    def __init__(self, dialect: str = "sok") -> None:
        self._dialect = dialect
        self._last_text: list[str] = []  # The lines below the last board or moves.

    def header(self, header: Header) -> str:
        lines = _properties(Collection=header.title, Author=header.author) + _comment(header.notes)
        self._last_text = lines or self._last_text
        return "\n".join([*lines, "", ""]) if lines else ""

    def record(self, entry: Entry) -> str:
        """Return an entry's text. A title that a heading would garble becomes a property."""
        dialect, above = self._dialect, self._last_text
        heading, rows = f"; {entry.title}" if dialect == "xsb" else entry.title, _rows_text(entry)
        if dialect == "rle" and entry.level:
            rows = compress(rows.replace(" ", "-")).replace("\n", "|")
        if PLAIN_TITLE.fullmatch(entry.title) and (dialect == "xsb" or _is_safe(heading)):
            lines, text = [heading, rows], _notes(entry)
        else:
            is_alone = len(above) == 1 or (above and not above[-2].strip())
            lines = [COMMENT_START, COMMENT_END, "", rows] if is_alone else [rows]
            text = _properties(Title=entry.title) + _notes(entry)
        for game in entry.games:
            text += ["", _game_title(game.title)]
            if moves := game.moves:
                moves = compress(moves) if dialect == "rle" and moves.isalpha() else moves
                lines += text + _LINE_OF_MOVES.findall(moves)
                text = []
            text += _game_notes(game.notes)
        self._last_text = text
        # Across a single blank line, an invalid board could join the next.
        return "\n".join([*lines, *text, "\n" if entry.error else "", ""])


def _notes(entry: Entry) -> list[str]:
    if not (entry.author or entry.notes):
        return []
    credits = () if entry.author else ("author", "copyright")
    notes = _LINE_END.split(entry.notes)
    are_plain = all(_KEY_AND_VALUE.fullmatch(n) and _is_safe(n, *credits) for n in notes)
    return _properties(Author=entry.author) + (notes if are_plain else _comment(entry.notes))


def _game_notes(text: str) -> list[str]:
    if not text:
        return []
    notes = _LINE_END.split(text)
    are_plain = all(note and _is_safe(note.strip(), "numbered") for note in notes)
    return notes if are_plain else _comment(text)


def _rows_text(entry: Entry) -> str:
    """Return the board, in such a way that it reads back as one."""
    rows = entry.rows
    text = "\n".join([row if "#" in row else f"{row}-" for row in rows])
    if entry.level:
        return text
    texts = (board for board in ("\n".join(rows), text) if scanner.is_one_board(f"{board}\n"))
    return next(texts, PLACEHOLDER)


@lru_cache  # A file's games have few titles.
def _game_title(text: str) -> str:
    title = _LINE_END.sub(" ", text).strip()
    kind = line_of(title).kind
    is_plain = not title or kind in LABELS or (kind == "solution" and ":" not in title)
    return title if is_plain and scanner.is_prose(title) else f"; {title}"


def _is_safe(text: str, *reserved: str) -> bool:
    """Return whether a line of the user's text reads back as mere text."""
    if text.isdecimal() and not reserved:
        return True
    line = line_of(text)
    return {line.kind, line.key}.isdisjoint(_MARKUP + reserved) and scanner.is_prose(text)


def _properties(**values: str) -> list[str]:
    return [f"{key}: {_LINE_END.sub(' ', value)}" for key, value in values.items() if value]


def _comment(notes: str) -> list[str]:
    if not notes:
        return []
    lines = [line if _is_safe(line.strip()) else f"; {line}" for line in _LINE_END.split(notes)]
    return [COMMENT_START, *lines, COMMENT_END]
