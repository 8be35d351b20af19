"""Tables as CSV, in which a spreadsheet takes no text for a formula, a number or a date."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from io import StringIO

from sokoban.cli.messages import printable

_NOT_TEXT = re.compile(r"\A(?=\s*[=+@-]|\W*\d[\deE\W]*\Z)")


def csv_row(cells: Iterable[str | float | None]) -> str:
    """Return one line of CSV, without its end. None is an empty cell."""
    line = StringIO()
    guarded = [
        _NOT_TEXT.sub("'", printable(cell)) if isinstance(cell, str) else cell for cell in cells
    ]
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="").writerow(guarded)
    return line.getvalue()
