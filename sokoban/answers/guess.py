"""Telling the format of a file of answers, where the user has not named it.

A model's bare answers may have anything on a line, even JSON or a board. So only what stands above
the first bare answer is evidence, and there no single line is: it may be junk in an answer's place.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from sokoban.answers import records
from sokoban.errors import FormatError
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import NO_ANSWER
from sokoban.formats.text import xsb
from sokoban.formats.text.lines import COMMENT_START

_BARE_ANSWER = re.compile(rf"(?i:[\d()* \t]*[lurd][lurd\d()* \t]*)|[WASD]+|{NO_ANSWER}")


def format_of(head: list[str], keys: Collection[str], legend: str) -> str:
    """Return the format that a file's first lines show. `keys` are its first record's."""
    lines, legend = [line.strip() for line in head], legend_of(head, legend, xsb.read)
    answers = (place for place, line in enumerate(lines) if _BARE_ANSWER.fullmatch(line))
    if (first := next(answers, None)) is not None:
        return "sok" if _opens_sok(head[: next(answers, None)], first, legend) else "lines"
    if records.is_report(lines):
        return "report"
    if keys:
        return "replies" if records.is_log(keys) else "json"
    is_sok = COMMENT_START in lines[:5] or _first_board(head, legend) is not None
    return "sok" if is_sok else "lines"


def legend_of(head: list[str], levels_legend: str, read: Callable[..., Iterator[Entry]]) -> str:
    """The boards may be in the levels' legend, or in XSB as `solve` writes them."""
    is_shared = levels_legend and _first_board(head, levels_legend, read) is not None
    return levels_legend if is_shared else ""


def _opens_sok(head: list[str], first_answer: int, legend: str) -> bool:
    board = _first_board(head, legend)
    if board is None or board > first_answer + 1:  # A title may spell moves.
        return False
    is_one_line = head[board].count("|") > 1
    return not is_one_line or head[first_answer - 1].startswith("Solution")


def _first_board(
    head: list[str], legend: str, read: Callable[..., Iterator[Entry]] = xsb.read
) -> int | None:
    """Return the place among the lines of the first valid board."""
    with suppress(FormatError):
        for entry in read(["\n".join(head)], Header(), legend):
            if entry.level:
                return entry.line - 1
    return None
