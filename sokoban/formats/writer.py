"""Writing entries in any format, and naming what it has no place for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module

from sokoban.formats.entry import Entry, Header
from sokoban.level import walled_up

FORMATS = ("judge", "xsb", "sok", "slc", "rle", "json")
UNICODE_FORMATS = ("slc", "json")
"""These cannot carry undecoded bytes. The others pass them through."""

_MAX_NAMES = 12
_MODULES = {"judge": "judge.entries", "slc": "slc", "json": "records.json_lines"}  # Or .sok.


def write(entries: Iterable[Entry], format: str, header: Header | None = None) -> Iterator[str]:
    """Yield a file's text lazily, in whole records. An invalid board keeps its number."""
    header = header or Header()
    if name := _MODULES.get(format):
        return filter(None, import_module(f"sokoban.formats.{name}").write(entries, header))
    sok = import_module("sokoban.formats.text.sok")
    return filter(None, sok.write(entries, header, format))


class Omissions:
    """Gathers what writing some entries leaves out, in a format or as `solve`'s "results"."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._names: dict[str, None] = {}

    def add_header(self, header: Header, *, is_written: bool = True) -> None:
        if self._format == "judge" or not is_written:
            for name in "title", "author", "notes":
                self._add(f"the collection's {name}", getattr(header, name))
        if self._format != "json":
            self._add_fields(header)

    def add(self, entry: Entry) -> None:
        if self._format == "results":  # Nobody takes them for a copy of the levels.
            self._add("saved games", entry.games)
            return
        if self._format == "judge":
            self._add("titles", entry.title and entry.title != str(entry.index))
            self._add("authors", entry.author)
            if (level := entry.level) and "*" in level.tiles:
                kept = walled_up(level.tiles, level.width).count("*")
                self._add("boxes outside the walls", kept < level.tiles.count("*"))
        if (entry.notes or entry.games) and self._format in ("judge", "slc"):
            self._add("notes", entry.notes)
            self._add("saved games", entry.games)
        if entry.fields and self._format != "json":
            self._add_fields(entry)

    def __bool__(self) -> bool:
        return bool(self._names)

    def __str__(self) -> str:
        names = [*self._names]
        listed = ", ".join(names[:_MAX_NAMES]) + " and more" * (len(names) > _MAX_NAMES)
        return f"left out, as the {self._format} file has no place for them: {listed}"

    def _add_fields(self, owner: Entry | Header) -> None:
        for key, value in owner.fields.items():
            is_kept = key == "solution" or (key == "name" and value == owner.title)
            self._add(f'"{key[:40]}"', not is_kept and value is not None)

    def _add(self, name: str, is_present: object) -> None:
        if is_present and len(self._names) <= _MAX_NAMES:
            self._names[name] = None
