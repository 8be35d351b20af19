"""The lock that keeps two runs from writing one file. It ends with its process."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from sokoban.errors import InputError

_TAKEN = "another run is writing to it"

if sys.platform == "win32":
    from ctypes.wintypes import HANDLE
    from hashlib import blake2b

    from sokoban._system import windows

    class Lock:
        """A mutex named after the file, since Windows cannot replace or remove an open file."""

        def __init__(self, path: str) -> None:
            self._path = path
            self._held: HANDLE | None = None

        def take(self) -> None:
            """Lock the name, or raise `InputError` if another run has."""
            real = os.fsencode(os.path.normcase(os.path.realpath(self._path)))
            name = rf"Global\sokoban-{blake2b(real).hexdigest()}"
            try:
                self._held = self._held or windows.new_handle("CreateMutexW", None, False, name)
            except (FileExistsError, PermissionError):  # The second is for another user's run.
                raise InputError(_TAKEN, file=self._path) from None

        def replace(self, draft: str, target: str) -> None:
            os.replace(draft, target)

        def close(self) -> None:
            if self._held:
                windows.close(self._held)
            self._held = None

else:
    import fcntl

    class Lock:
        """An advisory lock on whichever file has this name, where the file system has `flock`."""

        def __init__(self, path: str) -> None:
            self._path = path
            self._held: int | None = None

        def take(self) -> None:
            """Lock the file, if there is one, or raise `InputError` if another run has."""
            with suppress(OSError):
                # Another run may replace the file between our opening and locking it.
                while self._held is None or not os.path.samestat(
                    os.fstat(self._held), os.stat(self._path)
                ):
                    self._hold(self._locked(self._path))

        def replace(self, draft: str, target: str) -> None:
            """Put a draft in the file's place, with no moment at which the name is unlocked."""
            self.take()
            successor = None
            with suppress(OSError):
                successor = self._locked(draft)
            try:
                os.replace(draft, target)
            finally:
                self._hold(successor)

        def close(self) -> None:
            self._hold(None)

        def _hold(self, descriptor: int | None) -> None:
            released, self._held = self._held, descriptor
            if released is not None:
                os.close(released)

        def _locked(self, path: str) -> int:
            # NFS locks only a file that is open for writing.
            descriptor = os.open(path, os.O_WRONLY if os.access(path, os.W_OK) else os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                os.close(descriptor)
                if isinstance(error, BlockingIOError):
                    raise InputError(_TAKEN, file=self._path) from None
                raise
            return descriptor
