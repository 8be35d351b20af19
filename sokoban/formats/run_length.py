"""Run lengths, in boards and in moves: `3r` is `rrr`, and `2(dr)` is `drdr`."""

from __future__ import annotations

import re
from functools import lru_cache

from sokoban.errors import FormatError

MAX_LENGTH = 10_000_000
MAX_DEPTH = 100

_TOKEN = re.compile(r"([0-9]*)([()]|[^0-9()]+|\Z)")
_SHORT_RUN = re.compile(r"([1-9][0-9]?[^0-9()])")
_RUN = re.compile(r"(.)\1+")


def expand(text: str, limit: int = MAX_LENGTH) -> str:
    """Return `text` with every run written out.

    Raises `FormatError` for a malformed run, for groups nested more than `MAX_DEPTH` deep and,
    before any memory is spent on it, for a result longer than `limit`.
    """
    if len(text) * 99 <= limit:  # Most texts have only short runs, which need no loop.
        parts = _SHORT_RUN.split(text)
        if not re.search("[0-9()]", "".join(parts[::2])):
            parts[1::2] = map(_written_out, parts[1::2])
            return "".join(parts)
    pieces: list[str] = []
    groups: list[tuple[int, int]] = []  # each open group's count and first piece
    length = 0
    for token in _TOKEN.finditer(text):
        digits, body = token.groups()
        if digits and body in ("", ")"):
            raise FormatError(f"the run length {digits[:20]} has nothing to repeat")
        if not (count := int((digits or "1").lstrip("0")[:18] or 0)):
            raise FormatError("a run length of 0")
        if body == "(":
            if len(groups) == MAX_DEPTH:
                raise FormatError(f"run lengths nest more than {MAX_DEPTH} deep")
            groups.append((count, len(pieces)))
            continue
        if body == ")":
            if not groups:
                raise FormatError("a `)` closes no group")
            count, first = groups.pop()
            repeated, rest = "".join(pieces[first:]), ""
            del pieces[first:]
            length -= len(repeated)
        else:
            repeated, rest = body[:1], body[1:]
        length += count * len(repeated) + len(rest)
        if length > limit:
            raise FormatError(f"longer than {limit:,} characters once run lengths are expanded")
        pieces.append(count * repeated + rest)
    if groups:
        raise FormatError("a `(` is never closed")
    return "".join(pieces)


def compress(text: str) -> str:
    """Return `text`, which holds no digits or brackets, with its runs counted."""
    return _RUN.sub(lambda run: f"{len(run[0])}{run[1]}", text)


@lru_cache(maxsize=1024)
def _written_out(run: str) -> str:
    return run[-1] * int(run[:-1])
