"""Where commands write: standard output or a file, and never over their own input.

Text is UTF-8 with `\\n` line ends, and stray bytes pass through.
"""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from sokoban.cli.messages import complain, printable
from sokoban.errors import InputError
from sokoban.formats.source import STDIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

_STDOUT = 1
_STRAY_BYTES = re.compile("[\ud800-\udfff]")


@contextmanager
def whole_file(
    path: str | None, force: bool, inputs: Iterable[str], binary: bool = False
) -> Iterator[IO[Any]]:
    """Give a stream whose content becomes the file only if the block ends well."""
    check_destination(path, force, inputs)
    if path is None or not is_file(path):
        with _open(path, "w", binary) as stream:
            yield stream
        return
    target = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".sokoban-{os.urandom(8).hex()}.tmp")
    try:
        with _open(draft, "x", binary) as stream:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        check_destination(path, force, ())  # it may have appeared in the meantime
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)


@contextmanager
def appender(
    path: str | None, force: bool, inputs: Iterable[str], keep: bool = False
) -> Iterator[Callable[[str], None]]:
    """Give a function that writes whole records and flushes them, for long runs.

    With `keep`, they follow what the file holds. Otherwise the first record replaces that, so a
    run that fails at once costs nothing.
    """
    check_destination(path, force or keep, inputs)
    if path is not None and is_file(path):
        with _file_appender(path, keep) as append:
            yield append
        return
    with _open(path, "w", binary=False) as stream:

        def write(records: str) -> None:
            stream.write(spell_out_controls(records) if stream.isatty() else records)
            stream.flush()

        yield write


@contextmanager
def _file_appender(path: str, keep: bool) -> Iterator[Callable[[str], None]]:
    is_new = not os.path.exists(path)
    with open(path, "ab", buffering=0) as file:
        _lock(file, path)

        def append(records: str) -> None:
            nonlocal keep
            length = file.seek(0, os.SEEK_END) if keep else file.truncate(0)
            keep = True
            rest = records.encode(errors="surrogateescape")
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError as error:
                file.truncate(length)  # A full disk takes part of a record.
                error.filename = path
                raise

        try:
            yield append
        finally:
            if is_new and not file.seek(0, os.SEEK_END):
                os.remove(os.path.realpath(path))


def _lock(stream: IO[bytes], path: str) -> None:
    """Keep a second run from mixing its records in, where the file system can."""
    with suppress(ImportError, OSError):
        import fcntl

        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another run is writing to it", file=path) from None


def check_destination(path: str | None, force: bool, inputs: Iterable[str]) -> None:
    """Refuse to write over an input, by any name, or over another file without `force`."""
    try:
        existing = os.stat(_file(path))
    except FileNotFoundError:
        return
    if not stat.S_ISREG(existing.st_mode):
        return
    name = "<stdout>" if is_stdout(path) else path
    for file in inputs:
        with suppress(OSError):  # its reader will say why it cannot be opened
            if os.path.samestat(existing, os.stat(0 if file == STDIN else file)):
                raise InputError("is also an input: write to another file", file=name)
    if not force and not is_stdout(path):
        raise InputError("exists: use --force to replace it", file=name)


def is_stdout(path: str | None) -> bool:
    return _file(path) == _STDOUT


def _file(path: str | None) -> str | int:
    return _STDOUT if path is None or path == STDIN else path


def is_file(path: str) -> bool:
    """Return whether this is, or will be, an ordinary file: not "-", a pipe or a device."""
    return path != STDIN and (os.path.isfile(path) or not os.path.exists(path))


def spell_out_controls(lines: str) -> str:
    """Make records safe for a terminal, which would obey the control characters in a title."""
    return "\n".join(map(printable, lines.split("\n")))


class StrayBytes:
    """Replaces the bytes that JSON, XML and pictures cannot hold, and says so once."""

    def __init__(self) -> None:
        self._has_complained = False

    def replace(self, text: str) -> str:
        if text.isascii():
            return text
        text, count = _STRAY_BYTES.subn("\N{REPLACEMENT CHARACTER}", text)
        if count and not self._has_complained:
            self._has_complained = True
            complain("replaced bytes that are not UTF-8; --encoding (such as latin-1) keeps them")
        return text


def _open(path: str | None, mode: str, binary: bool) -> IO[Any]:
    file, closes = _file(path), not is_stdout(path)
    if binary:
        return open(file, f"{mode}b", closefd=closes)
    return open(
        file, mode, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=closes
    )
