"""Reading a file in any format, which its content tells."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Iterator
from functools import cached_property, partial
from importlib import import_module
from itertools import chain, count
from typing import TYPE_CHECKING

from sokoban.errors import FormatError, check_choice
from sokoban.formats import judge, source
from sokoban.formats.boards import legends
from sokoban.formats.entry import Entry, Header, merged_header
from sokoban.formats.folder import is_folder, level_files

if TYPE_CHECKING:
    from _typeshed import StrPath

FORMATS = {
    "judge": "judge.entries",
    **dict.fromkeys(["xsb", "sok", "rle", "boxoban"], "text.xsb"),
    "slc": "slc",
    "json": "records.json_lines",
    "csv": "records.csv_rows",
}
"""Each format that can be read, and the module that reads it."""

_HEAD_LENGTH = 1 << 12
_PIECE = re.compile(rb"#[^\s#.@]|#[ .@]+[^\s#.@]")
_DECLARATION = rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)"""
_OPENING = re.compile(
    r"[\s\ufeff]*(?:(?P<slc><(?:\?xml|!DOCTYPE|!--|SokobanLevels))"
    r"|(?:(?:```|//|# *[A-Za-z]{3})[^\n]*\n\s*)*"  # a fence or comments
    r'(?P<json>[\[{][\s\[{]*"|\[\s*\[[\s\[]*\d+\s*,)'
    r"|(?P<judge>\d+[ \t]*\n\s*\d+[ \t]+\d+[ \t]*(?:\n|\Z)))",
    re.ASCII,
)


class LevelFile:
    """An open file of levels. Iterate over it, once, for its entries.

    An invalid board is an entry with an `error`. A fault that leaves the rest of the file
    unreadable raises `FormatError`, as does a file with no board at all.

    Attributes:
        name: What messages call the file.
        format: "judge", "slc", "json", "csv" or "xsb" (any dialect), unless another was given.
    """

    def __init__(self, file: str, format: str | None, encoding: str, legend: str) -> None:
        self.name = source.display_name(file)
        self.format = format or ""
        self.header = Header()
        self._reading = self._read(file, encoding, legend)
        first = next(self._reading)  # The header is now known.
        self._entries: Iterator[Entry] = chain([first], self._reading)

    def __iter__(self) -> Iterator[Entry]:
        return self._entries

    def close(self) -> None:
        """Close the file. Reading to its end does so too."""
        self._reading.close()

    def __enter__(self) -> LevelFile:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, file: str, encoding: str, legend: str) -> Generator[Entry]:
        with source.Source(file) as blocks:
            head = _head(blocks)
            text = source.decoded(chain([head], blocks), _declared_encoding(head) or encoding)
            start = next(text)
            self.format, reader = _recognise(start, self.format, legend)
            module = import_module(f"sokoban.formats.{reader}")
            entry = None
            for entry in module.read(chain([start], text), self.header, legend):
                if entry.error:
                    entry.error.file = self.name
                if self.format == "judge":
                    entry.notation = "wasd"
                yield entry
            if entry is None:
                hint = f"no levels found, read as {self.format}: see --from and --legend"
                raise FormatError(hint if start.strip() else "the input is empty")


class LevelFolder(LevelFile):
    """The files of a folder as one, with their levels numbered through. `format` is the first's."""

    def __init__(self, folder: str, format: str | None, encoding: str, legend: str) -> None:
        self.name = folder
        self._files = level_files(folder)
        if not self._files:
            raise FormatError("the folder has no files of levels", file=folder)
        self._open = partial(LevelFile, format=format, encoding=encoding, legend=legend)
        with self._open(self._files[0]) as first:
            self.format = first.format
        self._entries = self._reading = self._read_all()

    @cached_property
    def header(self) -> Header:  # type: ignore[override]
        """It takes a look at every file, which a stream can do without."""
        headers = []
        for file in self._files:
            with self._open(file) as levels:
                headers.append(levels.header)
        return merged_header(headers, (sum(1 for _ in self._open(file)) for file in self._files))

    def _read_all(self) -> Generator[Entry]:
        numbers = count(1)
        for file in self._files:
            with self._open(file) as levels:
                for entry in levels:
                    entry.index = next(numbers)
                    yield entry


def read(
    file: StrPath,
    *,
    format: str | None = None,
    encoding: str = source.DEFAULT_ENCODING,
    legend: str | None = None,
) -> LevelFile:
    """Open a file or a folder of levels, or standard input for "-", to be read lazily."""
    check_choice("format", format, (None, *FORMATS))
    if not source.is_encoding(encoding):
        raise ValueError(f"unknown text encoding {encoding!r}")
    tiles = "" if legend is None else legends.tiles_of(legend)
    path = os.fspath(file)
    return (LevelFolder if is_folder(path) else LevelFile)(path, format, encoding, tiles)


def _head(blocks: Iterator[bytes]) -> bytes:
    """Read enough to tell the format. Every format has shown itself by its first piece."""
    head = b""
    for block in blocks:
        head += block
        if len(head) >= _HEAD_LENGTH or _PIECE.search(head.replace(b"\0", b"")):  # In UTF-16 too.
            break
    return head


def _declared_encoding(head: bytes) -> str | None:
    """Return the encoding that an XML document names for itself."""
    if b"<?xml" not in head or not (declaration := re.match(_DECLARATION, head)):
        return None
    if not source.is_encoding(name := declaration[1].decode()):
        raise FormatError(f"declares the unknown encoding {name!r}", line=1)
    return name


def _recognise(start: str, given: str, legend: str) -> tuple[str, str]:
    """Name the format of a file that starts with this text, and the module that reads it."""
    opening = _OPENING.match(start)
    if not (given or opening) and _is_csv(start):
        return "csv", FORMATS["csv"]
    may_be_judge = not (opening or legend) and given in ("", "judge")
    if may_be_judge and judge.is_headerless(start.split("\n")):
        return "judge", FORMATS["xsb"]
    format = given or (opening and opening.lastgroup) or "xsb"
    return format, FORMATS[format]


def _is_csv(start: str) -> bool:
    if '"' not in start and "|" not in start:  # A cell needs one of them to hold a board.
        return False
    from sokoban.formats.records.csv_rows import holds_levels

    return holds_levels(start.split("\n"))
