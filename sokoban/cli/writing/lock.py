"""The lock that keeps two runs from writing one file. It ends with its process.

It is held on a hidden file beside that one, which may not exist yet or be replaced in the run.
`filelock` does the same, but takes as long to import as a short command takes to run.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from zlib import crc32

from sokoban.errors import InputError


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Raise `InputError` if another run holds the lock."""
    folder, name = os.path.split(os.path.normcase(os.path.realpath(path)))
    lock = os.path.join(folder, f".sokoban-{crc32(os.fsencode(name)):08x}.lock")
    # NFS locks only a file that is open for writing, but a killed run may have left another user's.
    access = os.O_RDONLY if os.path.exists(lock) and not os.access(lock, os.W_OK) else os.O_RDWR
    try:
        descriptor = os.open(lock, access | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
    except OSError as error:
        error.filename = path
        raise
    with open(descriptor, "rb", buffering=0) as file:
        if not _take(descriptor, lock):
            raise InputError("another run is writing to it", file=path)
        try:
            yield
        finally:
            if sys.platform == "win32":  # It removes no file that is open.
                file.close()
            with suppress(OSError):
                os.remove(lock)


def _take(descriptor: int, lock: str) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Its last holder may have removed it since we opened it.
        return os.path.samestat(os.fstat(descriptor), os.stat(lock))
    except (BlockingIOError, PermissionError, FileNotFoundError):
        return False
    except OSError:  # This file system has no locks.
        return True
