"""One run of a program under a judge's limits."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter, sleep
from typing import IO, Any, Literal, NamedTuple

import psutil

from sokoban.errors import InputError
from sokoban.tester import runtimes

if sys.platform == "win32":
    from sokoban.tester.job_object import JobObject as ProcessTree
else:
    from sokoban.tester.process_tree import ProcessTree

OUTPUT_LIMIT = 16 << 20
WALL_FACTOR = 5
"""After so many time limits by the wall clock, a program that uses no CPU is ended too."""

_ERRORS_KEPT = 4096  # In bytes.
_BLOCK = 1 << 16
_POLL_SECONDS = 0.001
_SAMPLE_SECONDS = 0.02
_DRAIN_SECONDS = 1

Limit = Literal["time", "wall", "memory", "output"]


class Run(NamedTuple):
    """What a program did.

    Attributes:
        status: Its exit status or, if a signal ended it, minus that signal's number.
        limit_met: The limit for which it was ended, or should have been.
        errors: The end of its standard error.
        seconds: The CPU time of all its processes.
        memory: The most bytes that it was seen to have resident.
    """

    input: str
    status: int | None
    limit_met: Limit | None
    output: bytes
    errors: bytes
    seconds: float
    wall_seconds: float
    memory: int


class Program(NamedTuple):
    """A command, its limits, its input's form, where it runs, and a function to call often."""

    command: Sequence[str]
    time_limit: float
    memory_limit: int
    form: str = "batch"
    folder: str | None = None
    progress: Callable[[], object] = lambda: None

    def run(self, text: str) -> Run:
        """Run it on this input. When that returns or raises, none of its processes is left."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for environment in runtimes.environments(self.memory_limit):
                run = self._run(text, Path(folder, "input.txt"), environment)
                if not runtimes.has_full_heap(run.errors):
                    return run
        return run._replace(limit_met="memory")

    def _run(self, text: str, file: Path, environment: dict[str, str]) -> Run:
        file.write_bytes(text.encode())
        tree, process, usage = ProcessTree(environment), None, _Usage()
        try:
            process = self._start(file, {**tree.options, "cwd": self.folder})
            tree.adopt(process.pid, WALL_FACTOR * self.time_limit)
            output = _Reader(process.stdout, OUTPUT_LIMIT, keeps_end=False)
            errors = _Reader(process.stderr, _ERRORS_KEPT, keeps_end=True)
            started = due = perf_counter()
            while (peak := tree.peak_once_ended(process)) is None:
                sleep(_POLL_SECONDS)
                if (now := perf_counter()) >= due:
                    usage.sample(tree.members())
                    self.progress()
                    due = now + _SAMPLE_SECONDS
                if self._limit_met(usage, output) or now - started > WALL_FACTOR * self.time_limit:
                    peak = tree.peak_once_ended(process)  # This process may have been held up.
                    break
            status, wall = process.returncode, perf_counter() - started
        finally:
            usage.seconds = max(usage.seconds, tree.close())
            if process:
                process.kill()  # Only one that was never adopted is still there.
        usage.memory = max(usage.memory, peak or 0)
        printed, errors_seen = output.finish(), runtimes.without_notices(errors.finish())
        limit = self._limit_met(usage, output) or ("wall" if status is None else None)
        return Run(text, status, limit, printed, errors_seen, usage.seconds, wall, usage.memory)

    def _limit_met(self, usage: _Usage, output: _Reader) -> Limit | None:
        if output.is_full:
            return "output"
        if usage.memory > self.memory_limit:
            return "memory"
        return "time" if usage.seconds > self.time_limit else None

    def _start(self, file: Path, options: dict[str, Any]) -> subprocess.Popen[bytes]:
        name, *words = self.command
        if self.form == "file":
            words = [word.replace("{}", str(file)) for word in words]
            words += [] if "{}" in " ".join(self.command) else [str(file)]
        # Windows would look beside this Python before it looks along PATH, and only for an .exe.
        found = shutil.which(name) if sys.platform == "win32" else None
        with file.open("rb") as stdin:
            pipe = subprocess.PIPE
            try:
                return subprocess.Popen(
                    [found or name, *words], 0, stdin=stdin, stdout=pipe, stderr=pipe, **options
                )
            except OSError as error:
                cause = (error.strerror or "").replace("%1", "it")  # Windows leaves it unfilled.
                raise InputError(f"cannot start {name}: {cause}{_advice(name)}") from None


def _advice(name: str) -> str:
    if not os.path.isfile(name):
        return " (each argument is a word of its own, with no shell)" if " " in name else ""
    if sys.platform != "win32" and os.access(name, os.X_OK) and not os.path.dirname(name):
        return f" (for the file here, write ./{name})"
    return " (compile it, or put its interpreter first)"


class _Usage:
    """The CPU time and the peak memory that samples of a program's processes have shown."""

    def __init__(self) -> None:
        self.seconds, self.memory = 0.0, 0
        self._seconds_of: dict[psutil.Process, float] = {}

    def sample(self, processes: Collection[psutil.Process]) -> None:
        memory = 0
        for process in processes:
            with suppress(psutil.Error):
                times = process.cpu_times()
                self._seconds_of[process] = times.user + times.system
                memory += _resident_bytes(process, may_share=len(processes) > 1)
        self.seconds, self.memory = sum(self._seconds_of.values()), max(self.memory, memory)


def _resident_bytes(process: psutil.Process, may_share: bool) -> int:
    if sys.platform == "linux":
        if process.status() == psutil.STATUS_ZOMBIE:  # Its other threads may still run.
            threads = (thread.id for thread in process.threads() if thread.id != process.pid)
            process = psutil.Process(next(threads, process.pid))
        if may_share:
            return int(process.memory_full_info().pss)  # What a fork shares then counts once.
    return int(process.memory_info().rss)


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
