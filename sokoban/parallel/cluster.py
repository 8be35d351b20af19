"""Tasks on a Dask cluster, whose workers have this package installed."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from time import perf_counter
from typing import Any
from warnings import warn

from sokoban import __version__
from sokoban._limits import INTERPRETER_BYTES, Limits
from sokoban._system import extras
from sokoban.errors import SokobanError, SokobanWarning
from sokoban.level import Level
from sokoban.parallel.chunk import Search, StopSignal
from sokoban.parallel.workers import Report, Task, WorkerKilledError, Workers
from sokoban.result import Result

CONNECT_SECONDS = 10
POLL_SECONDS = 2

_USABLE_SHARE = 0.7  # Dask pauses a worker at 80% of its memory, and kills it at 95%.


class ClusterError(SokobanError):
    """The cluster cannot be reached, or cannot run a task."""


class ClusterWorkers(Workers):
    """Every thread of a cluster, or `jobs` of them. Dask runs a lost worker's tasks again."""

    latency = 0.01

    def __init__(self, jobs: int | None, address: str) -> None:
        extras.require("distributed", library="distributed")
        import distributed

        dask: Any = distributed  # most of it has no annotations
        self._address = address
        self._killed_worker = dask.KilledWorker
        self._run = _runner(__version__)
        self._is_waiting, self._poll_at = False, 0.0
        try:
            self._client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(f"no Dask scheduler at {address}: {error}") from None
        try:
            threads = self._first_workers()
        except BaseException:
            self._client.close()
            raise
        super().__init__(jobs or max(1, sum(threads)), self._client.get_executor(pure=False))
        self.sharers = min(self.jobs, max(threads, default=1))
        self.stop = _Dropped()

    def _first_workers(self) -> list[int]:
        """Wait for a worker, try all that there are, and return each one's threads."""
        self.tick()
        with self._asking():
            self._client.wait_for_workers(1)
            answers = self._client.run(self._run, pickle.dumps(int), on_error="return")
            for answer in answers.values():
                if isinstance(answer, ImportError):
                    raise answer
            return list(self._client.nthreads().values())

    def fitted(self, search: Search, memory_limit: int) -> Search:
        return partial(_within_worker, search, memory_limit)

    def tick(self) -> None:
        if perf_counter() < self._poll_at:
            return
        self._poll_at = perf_counter() + POLL_SECONDS
        with self._asking():
            was_waiting, self._is_waiting = self._is_waiting, not self._client.nthreads()
        if self._is_waiting and not was_waiting:
            warn(f"waiting for a worker to join {self._address}", SokobanWarning, stacklevel=1)

    def submit(self, task: Task, report: Report, *, holds_gil: bool) -> None:
        def explain(outcome: object) -> None:
            report(self._failure(outcome) if isinstance(outcome, BaseException) else outcome)

        with self._asking():
            super().submit(partial(self._run, pickle.dumps(task)), explain, holds_gil=holds_gil)

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: BaseException) -> Exception:
        if isinstance(error, self._killed_worker):
            return WorkerKilledError()
        cause = error if isinstance(error, ImportError) else repr(error)
        return ClusterError(f"the cluster at {self._address} failed: {cause}")


def _runner(version: str) -> Callable[[bytes], object]:
    """Return what runs a pickled task. Dask sends a closure whole, so any worker can refuse."""

    def run_sokoban(task: bytes) -> object:
        try:
            from sokoban import __version__ as found
        except ImportError:
            raise ImportError(f"a worker has no sokoban: install {version} there") from None
        if found != version:
            raise ImportError(f"a worker has sokoban {found}: install {version} there")
        return pickle.loads(task)()

    return run_sokoban


def _within_worker(search: Search, whole_limit: int, level: Level, limits: Limits) -> Result:
    """Search with the same share of the worker's own memory, if that is less than the limit."""
    from distributed.worker import get_worker

    if has := get_worker().memory_manager.memory_limit:
        usable = max(has * _USABLE_SHARE - _bytes_at_rest(), INTERPRETER_BYTES)
        share = limits.memory / whole_limit if limits.memory < whole_limit else 1
        limits = limits.replace(memory_limit=min(limits.memory, usable * share))
    return search(level, limits)


@cache
def _bytes_at_rest() -> int:
    """Return what the worker's process held before its first search."""
    from distributed.worker import get_worker

    return int(get_worker().monitor.get_process_memory())


class _Dropped(StopSignal):
    """Tells a task that its worker is closing or has dropped it, as when the client has gone."""

    def is_set(self) -> bool:
        from distributed.worker import get_worker

        worker = get_worker()
        task = worker.state.tasks.get(worker.get_current_task())
        return task is None or task.state == "cancelled" or worker.status.name == "closing"
