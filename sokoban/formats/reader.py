"""Reading a file in any format, which its content tells."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from sokoban.errors import FormatError, check_choice
from sokoban.formats import judge, source
from sokoban.formats.boards import legends
from sokoban.formats.entry import Entry, Header, merged_header
from sokoban.formats.folder import level_files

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


class LevelFile(AbstractContextManager["LevelFile"]):
    """A file of levels, a folder of them, or standard input for "-". It yields its entries once.

    An invalid board is an entry with an `error`. A fault that leaves the rest of the file
    unreadable raises `FormatError`, as does a file with no board at all.
    """

    def __init__(
        self,
        path: StrPath,
        format: str | None = None,
        encoding: str = source.DEFAULT_ENCODING,
        legend: str | None = None,
    ) -> None:
        check_choice("format", format, (None, *FORMATS))
        if not source.is_encoding(encoding):
            raise ValueError(f"unknown text encoding {encoding!r}")
        self._format, self._encoding = format or "", encoding
        self._legend = "" if legend is None else legends.tiles_of(legend)
        self.name = source.display_name(os.fspath(path))
        self._files = level_files(os.fspath(path))
        if not self._files:
            raise FormatError("the folder has no files of levels", file=self.name)
        self._first_header = Header()
        self._reading = self._read(self._files, self._first_header)
        self._entries = chain([next(self._reading)], self._reading)

    def __iter__(self) -> Iterator[Entry]:
        return self._entries

    def __exit__(self, *_: object) -> None:
        self._reading.close()  # Reading to the end closes the file too.

    @cached_property
    def header(self) -> Header:
        """A folder's takes a look at every file, which a stream can do without."""
        headers = [self._first_header]
        for file in self._files[1:]:
            headers.append(Header())
            next(self._read([file], headers[-1]))
        counts = (sum(1 for _ in self._read([file], Header())) for file in self._files)
        return merged_header(headers, counts) if headers[1:] else headers[0]

    def _read(self, files: list[str], header: Header) -> Generator[Entry]:
        """Yield the entries, numbered through. With the first, `header` is its file's."""
        index = 0
        for file in files:
            with source.Source(file) as blocks:
                head = _head(blocks)
                encoding = _declared_encoding(head) or self._encoding
                start = next(text := source.decoded(chain([head], blocks), encoding))
                format, reader = _recognise(start, self._format, self._legend)
                module, entry = import_module(f"sokoban.formats.{reader}"), None
                for entry in module.read(chain([start], text), header, self._legend):
                    entry.index = index = index + 1
                    entry.notation = "wasd" if format == "judge" else "lurd"
                    if entry.error:
                        entry.error.file = source.display_name(file)
                    yield entry
                if entry is None:
                    hint = f"no levels found, read as {format}: see --from and --legend"
                    raise FormatError(hint if start.strip() else "the input is empty")
            header = Header()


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
