"""Places for tasks to run: any executor, or this machine's cores."""

from __future__ import annotations

import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

import sokoban
from sokoban.parallel.chunk import Search, StopSignal

if TYPE_CHECKING:  # A short run has no time to import these.
    from concurrent.futures import Executor, Future
    from subprocess import Popen

Task = Callable[[], object]
Report = Callable[[Any], object]
"""Takes what a task returned, or the exception that it raised."""

_ROOT = os.path.dirname(os.path.dirname(os.path.abspath(sokoban.__file__)))
# A task that fails ends the process, and then fails again on a thread, where its error is seen.
_SERVE = """
import pickle, sys
sys.path += sys.argv[1:]
while True:
    pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
    sys.stdout.buffer.flush()
"""


class WorkerKilledError(Exception):
    """What is reported of a task whose workers died, time after time."""


class Workers:
    """Runs `jobs` tasks at a time on a `concurrent.futures` executor, which stays open afterwards.

    Attributes:
        sharers: How many of those share one memory limit.
        latency: About how many seconds it takes to hand over a task.
    """

    latency = 0.001

    def __init__(self, jobs: int, executor: Executor | None = None) -> None:
        self.jobs = self.sharers = jobs
        self.stop = StopSignal()
        self._executor = executor
        self._futures: set[Future[Any]] = set()

    def submit(self, task: Task, report: Report, *, holds_gil: bool) -> None:
        """Run a picklable task, then `report` from any thread. One that `holds_gil` is brief."""

        def finish(future: Future[Any]) -> None:
            self._futures.discard(future)
            try:
                report(future.result())
            except BaseException as error:  # or nobody would hear of it
                report(error)

        assert self._executor
        self._futures.add(future := self._executor.submit(task))
        future.add_done_callback(finish)

    def fitted(self, search: Search, memory_limit: int) -> Search:
        """Return the search as these workers are to run it, in a run with this limit."""
        return search

    def tick(self) -> None:
        """Be told, many times a second, that a result is awaited."""

    def close(self) -> None:
        """End the tasks that remain, as far as they can be ended."""
        self.stop.was_sent = True
        for future in self._futures.copy():
            future.cancel()


class LocalWorkers(Workers):
    """A thread for each job, which passes the tasks that hold the GIL to a process of its own.

    `ProcessPoolExecutor` would either fork beside threads or import the caller's script again,
    and its workers outlive a parent that is killed. These end when their pipe closes. Both it and
    loky also take longer to start than a thousand easy levels take to solve.
    """

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._tasks: SimpleQueue[tuple[Task, Report, bool] | None] = SimpleQueue()
        self._threads: list[_Job] = []

    def submit(self, task: Task, report: Report, *, holds_gil: bool) -> None:
        self._tasks.put((task, report, holds_gil))
        if len(self._threads) < self.jobs:
            (thread := _Job(self._tasks, self.stop)).start()
            self._threads.append(thread)

    def close(self) -> None:
        super().close()
        for thread in self._threads:
            if thread.process:
                thread.process.kill()
            self._tasks.put(None)
        for thread in self._threads:
            # The collector may close an abandoned run on any thread, or after threads have ended.
            if thread is not threading.current_thread() and not sys.is_finalizing():
                thread.join()


class _Job(threading.Thread):
    """Its `process` starts on first use. If that dies, the thread takes over its work."""

    def __init__(self, tasks: SimpleQueue[Any], stop: StopSignal) -> None:
        super().__init__(daemon=True)
        self.process: Popen[bytes] | None = None
        self._tasks, self._signal = tasks, stop
        self._may_use_process = bool(sys.executable) and not hasattr(sys, "frozen")

    def run(self) -> None:
        while (item := self._tasks.get()) and not self._signal.is_set():
            task, report, holds_gil = item
            try:
                report(self._in_process(task) if holds_gil and self._may_use_process else task())
            except Exception as error:
                report(error)
        if self.process:
            with suppress(OSError), self.process:  # This closes the pipes and waits.
                self.process.kill()

    def _in_process(self, task: Task) -> object:
        from subprocess import DEVNULL, PIPE, Popen

        command = [sys.executable, "-I", "-S", "-c", _SERVE, _ROOT]
        try:
            self.process = self.process or Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            process: Any = self.process  # Its pipes are never None.
            pickle.dump(task, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._may_use_process = False
        return task()
