"""Telling what kind of answers a file holds.

A model's bare answers may have anything on a line, even JSON or a board. So no single line decides
that a file is of another kind: that takes what only several lines can make, or many such lines.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import Literal

from sokoban.formats import answer_records, source
from sokoban.formats.text_lines import COMMENT_START
from sokoban.formats.text_rows import TILE_CLASS

Kind = Literal["lines", "report", "records", "boards", "sok"]
"""Bare moves, `solve`'s readable lines, JSON with positions, JSON with boards, or a .sok."""

_HEAD_LINES = 2000  # Real .sok headers have up to a few hundred.
_WRAPPING = "[]{}`"  # Of a JSON document, or of a fence round it.
_TILES = f"{TILE_CLASS}0-9()"  # With run lengths.
_ONE_LINE_BOARD = re.compile(rf"(?:[{_TILES}]*#[{_TILES}#]*\|){{2}}[{_TILES}#|]+")
_ROWS = re.compile(rf"^(?:[{_TILES}]*#[{_TILES}#]*\|?\n){{3}}", re.MULTILINE)


def recognise(text: Iterable[str]) -> tuple[Kind, Iterator[str]]:
    """Return the kind that a text's first lines show, and still the whole of it."""
    text, copy = tee(text)
    head = islice(source.lines_of(copy), _HEAD_LINES)
    return _kind([line for line in map(str.strip, head) if line]), text


def _kind(lines: list[str]) -> Kind:
    boards = [line for line in lines if _ONE_LINE_BOARD.fullmatch(line)]
    objects = [line for line in lines if '":' in line]
    is_all_header = COMMENT_START in lines[:3] and len(lines) > _HEAD_LINES // 2
    has_sok_markup = (boards and "Solution" in lines) or is_all_header
    if has_sok_markup or _are_many(boards, lines) or _ROWS.search("\n".join([*lines, ""])):
        return "sok"
    if answer_records.is_readable(lines):
        return "report"
    if _are_many(objects, [line for line in lines if '":' in line or line[0] not in _WRAPPING]):
        has_boards = '"board":' in objects[0] and '"index":' not in objects[0]
        return "boards" if has_boards and lines[0].startswith("{") else "records"
    return "lines"


def _are_many(some: list[str], lines: list[str]) -> bool:
    return 3 * len(some) > len(lines)
