"""Where commands write: standard output or a file, and never over their own input.

Text is UTF-8 with `\\n` line ends, and undecoded bytes pass through.
"""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from io import FileIO
from itertools import chain
from typing import IO, TypeGuard
from warnings import warn

from sokoban.cli.messages import printable
from sokoban.cli.writing.lock import locked
from sokoban.errors import InputError
from sokoban.formats.folder import is_folder, level_files, would_list
from sokoban.formats.source import STDIN

Write = Callable[[str], None]

LEFT_ALONE = "left as it was, since no level is valid"

_STDOUT = 1
# Opened by such a name, a file that the shell has redirected to would lose what else it holds.
_STDOUT_NAMES = (None, STDIN, "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_NO_ROOM = (errno.ENOSPC, errno.EFBIG)
_UNDECODED = re.compile("[\ud800-\udfff]")


@contextmanager
def whole_file(path: str | None, force: bool, inputs: Sequence[str]) -> Iterator[IO[bytes]]:
    """Give a stream whose content becomes the file only if the block ends well."""
    check_destination(path, force, inputs)
    if not is_file(path):
        with open(_file(path), "wb", closefd=not is_stdout(path)) as stream:
            yield stream
        return
    with locked(path), replacing(path) as stream:
        yield stream
        check_destination(path, force, ())  # It may have appeared in the meantime.


@contextmanager
def writer(
    path: str | None, force: bool, inputs: Sequence[str], *, flushes: bool = False
) -> Iterator[Write]:
    """Give a function that writes text to a `whole_file`. No terminal obeys what it writes."""
    with whole_file(path, force, inputs) as stream:
        is_terminal = stream.isatty()

        def write(text: str) -> None:
            text = "\n".join(map(printable, text.split("\n"))) if is_terminal else text
            stream.write(text.encode(errors="surrogateescape"))
            if flushes or is_terminal:
                stream.flush()

        yield write


@contextmanager
def appender(path: str | None, force: bool, inputs: Sequence[str]) -> Iterator[Write]:
    """Give a function that writes whole records and flushes them, for long runs.

    A new file grows record by record. An old one is replaced when the run ends or is interrupted,
    but not if it fails.
    """
    if is_file(path) and not os.path.exists(path):
        check_destination(path, force, inputs)
        with locked(path):
            try:
                with FileIO(path, "a") as file:
                    yield partial(append, file)
            finally:
                if would_replace(path) and not os.path.getsize(path):
                    os.remove(os.path.realpath(path))
        return
    interruption = None
    with writer(path, force, inputs, flushes=True) as write:
        try:
            yield write
        except (KeyboardInterrupt, SystemExit) as stop:
            interruption = stop
    if interruption:
        raise interruption


def append(file: FileIO, records: str) -> None:
    """Add all of the records, or none of them."""
    rest, length = records.encode(errors="surrogateescape"), file.seek(0, os.SEEK_END)
    try:
        while rest:
            rest = rest[file.write(rest) :]
    except OSError as error:
        file.truncate(length)  # A full disk takes part of a record.
        error.filename = file.name
        raise


@contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """Write a draft beside the file, and put it in the file's place, unless it stays empty."""
    target = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".sokoban-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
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
            os.replace(draft, target)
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
    return is_file(path) and os.path.exists(path)


def is_stdout(path: str | None) -> bool:
    return path in _STDOUT_NAMES


def _file(path: str | None) -> str | int:
    return _STDOUT if path is None or is_stdout(path) else path


def is_file(path: str | None) -> TypeGuard[str]:
    """Return whether this is, or will be, an ordinary file: not "-", a pipe or a device."""
    file = _file(path)
    return isinstance(file, str) and (os.path.isfile(file) or not os.path.exists(file))


def as_unicode(text: str) -> str:
    """Replace the bytes that JSON, XML and pictures cannot hold. A command says so once."""
    if text.isascii() or not _UNDECODED.search(text):
        return text
    advice = "replaced bytes that are not UTF-8; --encoding (such as latin-1) keeps them"
    warn(advice, UnicodeWarning, stacklevel=1)
    return _UNDECODED.sub("\N{REPLACEMENT CHARACTER}", text)
