"""Writing entries in any format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module

from sokoban.formats.entry import Entry, Header

FORMATS = {
    "judge": "judge_file",
    "xsb": "xsb",
    "sok": "sok",
    "slc": "slc",
    "rle": "rle",
    "json": "json_lines",
}
"""Each format that can be written, and the module that writes it."""

UNICODE_FORMATS = ("slc", "json")
"""These cannot carry stray bytes. The others pass them through."""


def write(entries: Iterable[Entry], format: str, header: Header | None = None) -> Iterator[str]:
    """Yield a file's text lazily, in whole records. An invalid board keeps its number."""
    module = import_module(f"sokoban.formats.{FORMATS[format]}")
    return filter(None, module.write(entries, header or Header()))
