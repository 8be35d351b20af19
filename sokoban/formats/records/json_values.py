"""The values in a JSON file, which has one on each line or is a document."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice, tee

from sokoban.errors import FormatError

MAX_LENGTH = 1 << 28

_WRAPPING = ("```", "//", "#")
_SPACE = re.compile(r"\s*")


class Object(dict[str, object]):
    """A document's object. It keeps every member, since two levels may have one title."""

    def __init__(self, members: list[tuple[str, object]]) -> None:
        super().__init__(members)
        self.members = members


_DECODER = json.JSONDecoder(object_pairs_hook=Object)


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Blank out code fences and comments."""
    return ("" if text.startswith(_WRAPPING) else text for text in lines)


def values_in(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    """Yield each value with its line.

    A malformed line gives a `FormatError` as its value, and a malformed document raises one.
    """
    lines, ahead = tee(unwrapped(lines))
    if _is_document(filter(str.strip, ahead)):
        return _documents(lines)
    filled = ((line, text) for line, text in enumerate(lines, 1) if text.strip())
    return ((line, _value(text, not place)) for place, (line, text) in enumerate(filled))


def _is_document(lines: Iterator[str]) -> bool:
    """Its first line is unfinished. So is a record that was cut off, but whole ones follow that."""
    first = next(lines, "")
    try:
        json.loads(first)
    except (ValueError, RecursionError) as error:
        is_unfinished = getattr(error, "pos", 0) >= len(first.rstrip())
        return is_unfinished and not all(isinstance(_value(ln), dict) for ln in islice(lines, 2))
    return False


def _value(text: str, is_first: bool = False) -> object:
    """The first line may be a whole document. The others take the quicker decoder."""
    try:
        return _DECODER.decode(text) if is_first else json.loads(text)
    except (ValueError, RecursionError) as error:
        return FormatError(f"expected one JSON object a line ({_fault(error)})")


def _documents(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    """Yield the document, and any that follow it, as `jq` prints them."""
    text = "\n".join(_limited(lines))
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = f"malformed JSON: {_fault(error)}"
            raise FormatError(cause, line=getattr(error, "lineno", line)) from None
        yield line, value


def _limited(lines: Iterable[str]) -> Iterator[str]:
    length = 0
    for text in lines:
        if (length := length + len(text) + 1) > MAX_LENGTH:
            cause = f"a JSON document of over {MAX_LENGTH:,} characters: write one object a line"
            raise FormatError(cause, line=1)
        yield text


def _fault(error: Exception) -> str:
    return getattr(error, "msg", "too large")
