"""Writing entries in any format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module

from sokoban.formats.entry import Entry, Header

FORMATS = ("judge", "xsb", "sok", "slc", "rle", "json")
UNICODE_FORMATS = ("slc", "json")
"""These cannot carry stray bytes. The others pass them through."""

_MODULES = {"judge": "judge.entries", "slc": "slc", "json": "records.json_lines"}  # Or .sok.


def write(entries: Iterable[Entry], format: str, header: Header | None = None) -> Iterator[str]:
    """Yield a file's text lazily, in whole records. An invalid board keeps its number."""
    header = header or Header()
    if name := _MODULES.get(format):
        return filter(None, import_module(f"sokoban.formats.{name}").write(entries, header))
    sok = import_module("sokoban.formats.text.sok")
    return filter(None, sok.write(entries, header, format))
