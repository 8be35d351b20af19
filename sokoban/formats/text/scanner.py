"""Telling the boards in a text file from the prose around them.

Whatever looks like a board counts as one, valid or not, so that none is dropped in silence and
the levels' numbers hold. Patterns run over whole chunks of text, since a loop over lines is slow.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator

from sokoban.errors import FormatError
from sokoban.formats.boards import margins, parsing
from sokoban.formats.text import rows as text_rows
from sokoban.level import MAX_CELLS

Section = tuple[str, str]
"""Prose, and the board below it. Every line has its end. The file's last board is empty."""
PlacedSection = tuple[str, int, str]  # With the line where the board starts.

MAX_SECTION_LENGTH = 1 << 24

SEPARATORS = "\0\f\x1a\x1e"
"""Programs put these between levels, or after the last. They end a line."""


def sections(chunks: Iterable[str], legend: str = "") -> Iterator[PlacedSection]:
    """Yield each board with the prose above it, then the prose that ends the file."""
    line = 1
    count = None  # The number of the line below a board whose rows were numbered.
    try:
        for prose, rows in (_Scanner(legend) if legend else _USUAL).sections(chunks):
            line += (height := prose.count("\n"))
            if count is not None:
                prose, count = margins.without_count(prose, count), None
            if rows.lstrip()[:1] != "#" and (numbers := margins.row_numbers(rows, legend)):
                prose, count = margins.without_count(prose, numbers[0] - height), numbers[-1] + 1
            yield prose, line, rows
            line += rows.count("\n")
    except FormatError as error:
        error.line = error.line or line
        raise


def is_prose(line: str) -> bool:
    """Return whether this line is no comment, and can start no board whatever follows it."""
    is_hidden = text_rows.may_hide_rows(line) and re.match(text_rows.HIDDEN_START, f"{line}\n")
    return not (is_hidden or line.startswith((";", "::")) or _USUAL.rows.match(f"{line}\n"))


def is_one_board(text: str) -> bool:
    """Return whether these lines, written to a file, would be read as exactly one board."""
    return [*_USUAL.sections([text])] == [("", text), ("", "")]


class _Scanner:
    """Finds the boards of one legend or, given none, of the usual ones."""

    def __init__(self, legend: str) -> None:
        self._legend = legend
        self._wall = legend[:1] or "#"
        self._player = re.compile(f"[{re.escape(legend[5:] or '@+pPoO')}]")
        self._padding = text_rows.padding_in(legend)
        self.rows = re.compile(rf"^((?:{text_rows.row_in(legend)})+)", re.MULTILINE)

    def sections(self, chunks: Iterable[str]) -> Iterator[Section]:
        above = ""
        for prose, run in self._rejoined(self._runs_of_rows(chunks)):
            # Most boards need no trimming: they have a player, and a wall at either end.
            is_usual = "@" in run and run.lstrip(" ")[0] == "#" == run[-2]
            top, rows, bottom = ("", run, "") if is_usual else self._trimmed(run)
            above += prose + top
            if run and not rows:
                _check_length(above)
                continue
            if above.count("\n") > 2 and text_rows.may_hide_rows(above):
                above = yield from self._hidden_sections(above)
            if "|" in rows and self._is_one_level_a_line(lines := rows.splitlines(keepends=True)):
                yield from zip([above, *[""] * len(lines)], lines, strict=False)
            else:
                yield above, rows
            above = bottom

    def _runs_of_rows(self, chunks: Iterable[str]) -> Iterator[Section]:
        prose = rows = ""
        for chunk in chunks:
            pieces = iter([*self.rows.split(self._cleaned(chunk)), ""])
            for more_prose, more_rows in zip(pieces, pieces, strict=True):
                if rows and more_prose:
                    yield prose, rows
                    prose, rows = more_prose, more_rows
                else:  # the chunk began or ended inside this section
                    prose += more_prose
                    rows += more_rows
            _check_length(prose)
            _check_length(rows)
        if rows:
            yield prose, rows
            prose = ""
        yield prose, ""

    def _cleaned(self, chunk: str) -> str:
        """Remove what is neither a board nor prose. Padding becomes a line that is ignored."""
        if any(map(chunk.__contains__, SEPARATORS)):
            chunk = re.sub(f"[{SEPARATORS}]+\n?", "\n", chunk)
        chunk = chunk.replace("\ufeff", "")  # Joined files have byte order marks in the middle.
        return re.sub(self._padding, "::", chunk) if self._padding else chunk

    def _rejoined(self, runs: Iterable[Section]) -> Iterator[Section]:
        """Put together the boards that blank lines, or rows of unknown tiles, cut into parts."""
        parts: list[Section] = []
        above = ""
        for prose, rows in runs:
            has_room = parts and len(parts[-1][1]) <= MAX_CELLS
            if has_room and self._are_rows(prose) and self._are_parts(rows, above):
                parts[-1] = parts[-1][0], parts[-1][1] + prose + rows
            elif prose.isspace() and prose.count("\n") == 1 and self._continues(parts, rows):
                parts.append((prose, rows))
            else:
                yield from self._as_boards(parts) if len(parts) > 1 else parts
                parts = [(prose, rows)]
            above = rows
        yield from parts

    def _are_rows(self, prose: str) -> bool:
        """Return whether each line has walls, and no word stands between them as in a banner."""
        wall = self._wall
        has_walls = wall in prose and all(line.count(wall) > 1 for line in prose.splitlines())
        return has_walls and not re.search(r" [^\W\d_]{3,} ", prose)

    def _continues(self, parts: list[Section], rows: str) -> bool:
        above = parts[-1][1] if parts else ""
        if len(parts) == MAX_CELLS or (self._player.search(above) and self._player.search(rows)):
            return False
        return self._are_parts(rows, above)

    def _are_parts(self, *boards: str) -> bool:
        """Return whether each has a wall, but is no valid board."""
        return all(self._wall in rows and self._is_invalid(rows) for rows in boards)

    def _is_invalid(self, rows: str) -> bool:
        return parsing.entry(rows[:-1], 0, self._legend).level is None

    def _as_boards(self, parts: list[Section]) -> list[Section]:
        """Join parts that make a valid level together, or that are single rows."""
        whole = "".join([rows for _, rows in parts])
        are_single_rows = whole.count("\n") == len(parts) and "|" not in whole
        if self._are_parts(whole) and not are_single_rows:
            return parts
        return [(parts[0][0], "\n".join([rows for _, rows in parts]))]

    def _is_one_level_a_line(self, lines: list[str]) -> bool:
        return len(lines) > 1 and all("|" in line and self._player.search(line) for line in lines)

    def _trimmed(self, text: str) -> tuple[str, str, str]:
        """Split from a board the rules, such as `-----` or `*****`, above and below it."""
        rows = text.splitlines(keepends=True)
        is_rule = text_rows.RULE.fullmatch
        kept = [number for number, row in enumerate(rows) if self._wall in row or not is_rule(row)]
        start, end = (kept[0], kept[-1] + 1) if kept else (0, 0)
        top, inside, bottom = "".join(rows[:start]), "".join(rows[start:end]), "".join(rows[end:])
        if self._wall not in inside:
            is_board = self._player.search(text) and re.fullmatch(text_rows.BORDERED_BY_BOXES, text)
            return ("", text, "") if is_board else (text, "", "")
        if end - start + inside.count("|") < 3 and not self._player.search(text):
            is_fragment = end - start == 2 and inside.strip(f"{self._wall} \t\n")
            if not is_fragment:
                return text, "", ""
        if "*" in top + bottom and self._is_invalid(inside):  # They may be its border.
            return "", text, ""
        return top, inside, bottom

    def _hidden_sections(self, prose: str) -> Generator[Section, None, str]:
        """Yield the boards behind a margin or in an unknown legend. Return the prose below them."""
        end = 0
        for match in re.finditer(text_rows.HIDDEN_ROWS, prose):
            if match["quoted"]:
                *boards, (rest, _) = self.sections([margins.unquoted(prose[end:])])
                yield from boards
                return rest if boards else prose[end:]
            if not match["comment"]:
                yield prose[end : match.start()], match[0]
                end = match.end()
        return prose[end:]


def _check_length(text: str) -> None:
    if len(text) > MAX_SECTION_LENGTH:
        raise FormatError(
            f"from here on, a board or its notes run past {MAX_SECTION_LENGTH:,} characters"
        )


_USUAL = _Scanner("")
