"""The format that a file's name promises. No command writes another under that name."""

from __future__ import annotations

import os
from collections.abc import Collection

from sokoban.errors import InputError
from sokoban.formats.folder import FOREIGN_SUFFIXES

# The formats that a suffix may hold. It asks for the first.
_FORMATS_OF: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(FOREIGN_SUFFIXES, ()),
    **{name: (name,) for name in ("judge", "rle", "slc", "json", "svg", "gif", "png", "html")},
    **dict.fromkeys(["jsonl", "ndjson"], ("json",)),
    "in": ("judge",),
    "xsb": ("xsb", "sok", "rle"),
    "sok": ("sok", "xsb", "rle"),
    "xml": ("slc", "svg"),
    "htm": ("html",),
}


def output_format(path: str | None, asked: str | None, formats: Collection[str]) -> str | None:
    """Return the format that was `asked` for, or else the one of `formats` that the name asks for.

    A name that promises any other is refused.
    """
    suffix = os.path.splitext(path or "")[1]
    promised = _FORMATS_OF.get(suffix[1:].lower())
    if promised is None:
        return asked
    choices = [asked] if asked else formats
    for format in promised:
        if format in choices:
            return format
    names = ", ".join(".jsonl" if format == "json" else f".{format}" for format in choices)
    choice = " or ".join(names.rsplit(", ", 1))
    raise InputError(f"{suffix} names another format: name it {choice}", file=path)
