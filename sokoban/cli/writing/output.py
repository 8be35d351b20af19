"""Where commands write: standard output or a file, and never over their own input.

Text is UTF-8 with `\\n` line ends, and stray bytes pass through.
"""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from io import FileIO
from itertools import chain
from warnings import warn

from sokoban.cli.messages import printable
from sokoban.cli.writing.lock import Lock
from sokoban.errors import InputError
from sokoban.formats.folder import is_folder, level_files, would_list
from sokoban.formats.source import STDIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

LEFT_ALONE = "left as it was, since no level is valid"

_STDOUT = 1
# Opened by such a name, a file that the shell has redirected to would lose what else it holds.
_STDOUT_NAMES = (None, STDIN, "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_NO_ROOM = (errno.ENOSPC, errno.EFBIG)
_STRAY_BYTES = re.compile("[\ud800-\udfff]")


@contextmanager
def whole_file(
    path: str | None, force: bool, inputs: Sequence[str], binary: bool = False
) -> Iterator[IO[Any]]:
    """Give a stream whose content becomes the file only if the block ends well."""
    check_destination(path, force, inputs)
    if path is None or not is_file(path):
        with _open(path, "w", binary) as stream:
            yield stream
        return
    with closing(Lock(path)) as lock:
        lock.take()
        with _replacing(path, binary, lock) as stream:
            yield stream
            check_destination(path, force, ())  # It may have appeared in the meantime.


@contextmanager
def appender(
    path: str | None, force: bool, inputs: Sequence[str], *, is_whole: bool = False
) -> Iterator[Callable[[str], None]]:
    """Give a function that writes whole records and flushes them, for long runs.

    A new file grows record by record. An old one is replaced when the run ends or is interrupted,
    but not if it fails. If the format has an ending, `is_whole` allows no part of a file at all.
    """
    check_destination(path, force, inputs)
    if path is not None and is_file(path) and not (is_whole or os.path.exists(path)):
        with closing(RecordFile(path)) as file:
            yield file.append
        return
    interruption = None
    with whole_file(path, force, ()) as stream:

        def write(records: str) -> None:
            stream.write(spell_out_controls(records) if stream.isatty() else records)
            stream.flush()

        try:
            yield write
        except (KeyboardInterrupt, SystemExit) as stop:
            if is_whole:
                raise
            interruption = stop
    if interruption:
        raise interruption


class RecordFile:
    """A locked file that a long run adds to. It holds only whole records whenever the run ends."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._is_new = not os.path.exists(path)
        self._lock = Lock(path)
        self._file = self._open()

    def _open(self) -> FileIO:
        self._lock.take()
        file = FileIO(self.path, "a")
        try:
            self._lock.take()  # A new file can be locked only now.
        except InputError:
            file.close()
            raise
        return file

    def append(self, records: str) -> None:
        if not (rest := records.encode(errors="surrogateescape")):
            return
        file = self._file
        length = file.seek(0, os.SEEK_END)
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError as error:
            file.truncate(length)  # A full disk takes part of a record.
            error.filename = self.path
            raise

    @contextmanager
    def rewriting(self) -> Iterator[IO[bytes]]:
        """Give a stream whose content replaces the file's if the block ends well."""
        self._file.close()
        try:
            with _replacing(self.path, True, self._lock) as stream:
                yield stream
        finally:
            self._file = self._open()

    def close(self) -> None:
        self._file.close()
        with closing(self._lock), suppress(FileNotFoundError):
            if self._is_new and not os.path.getsize(self.path):
                os.remove(os.path.realpath(self.path))


@contextmanager
def _replacing(path: str, binary: bool, lock: Lock) -> Iterator[IO[Any]]:
    """Write a draft beside the file, and put it in the file's place, where it keeps the lock.

    A draft that stays empty replaces nothing.
    """
    target = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".sokoban-{os.urandom(8).hex()}.tmp")
    try:
        with _open(draft, "x", binary) as stream:
            if sys.platform != "win32":  # There a read-only draft could not be removed.
                with suppress(FileNotFoundError):
                    old = os.stat(target)
                    for owners in (-1, old.st_gid), (old.st_uid, -1):
                        with suppress(OSError):  # Only root may give a file away.
                            os.chown(draft, *owners)
                    os.chmod(draft, stat.S_IMODE(old.st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.getsize(draft):
            lock.replace(draft, target)
    except OSError as error:
        if error.filename == draft or (error.errno in _NO_ROOM and not error.filename):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)


def check_destination(path: str | None, force: bool, inputs: Sequence[str]) -> None:
    """Refuse to write over an input, by any name, or over another file without `force`."""
    for folder in filter(is_folder, inputs):
        if path and not is_stdout(path) and would_list(folder, path):
            raise InputError(f"would be read as levels of {folder}: write elsewhere", file=path)
    try:
        existing = os.stat(_file(path))
    except FileNotFoundError:
        return
    if not stat.S_ISREG(existing.st_mode):
        return
    name = "<stdout>" if is_stdout(path) else path
    for file in chain.from_iterable(map(level_files, inputs)):
        with suppress(OSError):  # its reader will say why it cannot be opened
            if os.path.samestat(existing, os.stat(0 if file == STDIN else file)):
                raise InputError("is also an input: write to another file", file=name)
    if not force and not is_stdout(path):
        raise InputError("exists: use --force to replace it", file=name)


def would_replace(path: str | None) -> bool:
    return path is not None and is_file(path) and os.path.exists(path)


def is_stdout(path: str | None) -> bool:
    return path in _STDOUT_NAMES


def _file(path: str | None) -> str | int:
    return _STDOUT if path is None or is_stdout(path) else path


def is_file(path: str) -> bool:
    """Return whether this is, or will be, an ordinary file: not "-", a pipe or a device."""
    return not is_stdout(path) and (os.path.isfile(path) or not os.path.exists(path))


def spell_out_controls(lines: str) -> str:
    """Make records safe for a terminal, which would obey the control characters in a title."""
    return "\n".join(map(printable, lines.split("\n")))


def without_stray_bytes(text: str) -> str:
    """Replace the bytes that JSON, XML and pictures cannot hold. A command says so once."""
    if text.isascii() or not _STRAY_BYTES.search(text):
        return text
    advice = "replaced bytes that are not UTF-8; --encoding (such as latin-1) keeps them"
    warn(advice, UnicodeWarning, stacklevel=1)
    return _STRAY_BYTES.sub("\N{REPLACEMENT CHARACTER}", text)


def _open(path: str | None, mode: str, binary: bool) -> IO[Any]:
    file, closes = _file(path), not is_stdout(path)
    if binary:
        return open(file, f"{mode}b", closefd=closes)
    return open(
        file, mode, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=closes
    )
