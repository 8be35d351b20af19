"""Tables, for a terminal or as CSV."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from io import StringIO
from unicodedata import combining, east_asian_width

from sokoban.cli.messages import printable
from sokoban.cli.writing.wording import shown

_NOT_TEXT = re.compile(r"\A(?=\s*[=+@-]|\W*\d[\deE\W]*\Z)")


def csv_row(cells: Iterable[str | float | None]) -> str:
    """Return one line of CSV, in which a spreadsheet takes no text for a formula or a number."""
    line = StringIO()
    guarded = [
        _NOT_TEXT.sub("'", printable(cell)) if isinstance(cell, str) else cell for cell in cells
    ]
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="").writerow(guarded)
    return line.getvalue()


def width_of(text: str) -> int:
    """Return how many of a terminal's columns the text takes, once `say` has made it safe."""
    return sum(1 + (east_asian_width(c) in "WF") for c in shown(text) if not combining(c))


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
