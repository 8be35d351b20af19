"""One run of a program under a judge's limits."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Thread
from time import perf_counter, sleep
from typing import IO, Any, Literal, NamedTuple

import psutil

from sokoban.errors import InputError

if sys.platform == "win32":
    from sokoban.tester.job_object import JobObject as ProcessTree
else:
    from sokoban.tester.process_tree import ProcessTree

OUTPUT_LIMIT = 16 << 20

_ERRORS_KEPT = 4096  # In bytes.
_BLOCK = 1 << 16
_POLL_SECONDS = 0.001
_MEMORY_POLL_SECONDS = 0.02
_DRAIN_SECONDS = 1

Limit = Literal["time", "memory", "output"]


class Run(NamedTuple):
    """What a program did.

    Attributes:
        status: Its exit status or, if a signal ended it, minus that signal's number.
        limit_met: The limit for which it was ended, or should have been.
        errors: The end of its standard error.
        memory: The most bytes that it was seen to have resident.
    """

    status: int | None
    limit_met: Limit | None
    output: bytes
    errors: bytes
    seconds: float
    memory: int


class Program(NamedTuple):
    """A command, its limits, and a function to call every so often while it runs."""

    command: Sequence[str]
    time_limit: float
    memory_limit: int
    progress: Callable[[], object] = lambda: None

    def run(self, text: str) -> Run:
        """Run it on this input. When that returns or raises, none of its processes is left."""
        tree, process = ProcessTree(), None
        try:
            process = self._start(text, tree.options)
            tree.adopt(process.pid, self.time_limit)
            output = _Reader(process.stdout, OUTPUT_LIMIT, keeps_end=False)
            errors = _Reader(process.stderr, _ERRORS_KEPT, keeps_end=True)
            seconds, memory = self._watch(process, tree, output)
            status = process.returncode
        finally:
            tree.kill()
            if process:
                process.kill()  # Only one that was never adopted is still there.
        printed = output.finish()
        excess: dict[Limit, bool] = {
            "output": output.is_full,
            "memory": memory > self.memory_limit,
            "time": seconds > self.time_limit,
        }
        limit_met = next(filter(excess.__getitem__, excess), None)
        return Run(status, limit_met, printed, errors.finish(), seconds, memory)

    def _start(self, text: str, options: dict[str, Any]) -> subprocess.Popen[bytes]:
        name, *words = self.command
        # Windows would look beside this Python before it looks along PATH, and only for an .exe.
        found = shutil.which(name) if sys.platform == "win32" else None
        with TemporaryFile() as file:
            file.write(text.encode())
            file.seek(0)
            pipe = subprocess.PIPE
            try:
                return subprocess.Popen(
                    [found or name, *words], 0, stdin=file, stdout=pipe, stderr=pipe, **options
                )
            except OSError as error:
                cause = (error.strerror or "").replace("%1", "it")  # Windows leaves it unfilled.
                raise InputError(f"cannot start {name}: {cause}{_advice(name)}") from None

    def _watch(
        self, process: subprocess.Popen[bytes], tree: ProcessTree, output: _Reader
    ) -> tuple[float, int]:
        """Wait for its end or for a limit. Return the time and the memory that it took."""
        started, memory, due = perf_counter(), 0, _POLL_SECONDS
        while (peak := tree.peak_once_ended(process)) is None:
            seconds = perf_counter() - started
            if seconds > self.time_limit or memory > self.memory_limit or output.is_full:
                return seconds, memory
            if seconds >= due:
                memory = max(memory, _resident_bytes(tree.members()))
                due = seconds + _MEMORY_POLL_SECONDS
                self.progress()
            sleep(_POLL_SECONDS)
        return min(perf_counter() - started, self.time_limit), max(memory, peak)


def _advice(name: str) -> str:
    if not os.path.isfile(name):
        return " (each argument is a word of its own, with no shell)" if " " in name else ""
    if sys.platform != "win32" and os.access(name, os.X_OK) and not os.path.dirname(name):
        return f" (for the file here, write ./{name})"
    return " (compile it, or put its interpreter first)"


def _resident_bytes(processes: Iterable[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


class _Reader:
    """Empties a pipe in the background, and keeps at most `limit` bytes of it."""

    def __init__(self, pipe: IO[bytes] | None, limit: int, *, keeps_end: bool) -> None:
        self.is_full = False
        self._data = bytearray()
        self._thread = Thread(target=self._read, args=(pipe, limit, keeps_end), daemon=True)
        self._thread.start()

    def finish(self) -> bytes:
        self._thread.join(_DRAIN_SECONDS)
        return bytes(self._data)

    def _read(self, pipe: IO[bytes], limit: int, keeps_end: bool) -> None:
        with pipe:
            while block := pipe.read(_BLOCK):
                self._data += block
                if len(self._data) > limit:
                    self.is_full = True
                    del self._data[slice(-limit) if keeps_end else slice(limit, None)]
