"""Sharing a stream of levels among workers, and putting their results back in order.

Quick levels travel in chunks, sized by how long levels have taken so far. A chunk has little time:
it hands back what it did not finish, and a level that proves slow goes out again on its own.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from queue import Empty, SimpleQueue
from time import perf_counter

from sokoban._limits import Limits
from sokoban.level import Level
from sokoban.parallel.chunk import Chunk, Outcome, Search
from sokoban.parallel.workers import LocalWorkers, WorkerKilledError, Workers
from sokoban.result import Result

Report = tuple[int, Limits, Outcome | BaseException]
"""A chunk's first index, the limits that it ran under, and what came of it."""

MAX_CHUNK = 512
WINDOW = 8 * MAX_CHUNK
"""For each job, how many levels may be read past the one whose result is awaited."""

_CHUNK_LATENCIES = 15  # a chunk is meant to take this many times as long as handing it over
_BUDGET_LATENCIES = 60  # and is cut short after this many
_PYTHON_SECONDS = 50e-6  # about how long a level holds the GIL
_PROCESS_SECONDS = 0.05  # about what it costs to start the processes
_TICK_SECONDS = 0.05


class Dispatcher:
    """One run. All of it happens on the thread that takes the results."""

    def __init__(
        self, levels: Iterable[Level], search: Search, limits: Limits, workers: Workers
    ) -> None:
        self._source: Iterator[Level] | None = iter(levels)
        self._source_error: Exception | None = None
        self._search = workers.fitted(search, limits.memory)
        self._limits = limits
        self._workers = workers
        self._read = self._delivered = 0  # counts of levels
        self._fresh: list[Level] = []  # read, and never sent
        self._returned: list[tuple[int, list[Level]]] = []  # a heap, by index
        self._out_of_memory: deque[tuple[int, Level, Limits]] = deque()  # each is to run alone
        self._alone = -1  # the index of the last one that did
        self._running: dict[int, Chunk] = {}
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._results: dict[int, Result] = {}
        self._level_seconds = 0.0
        self._gil_waits = 0.0  # estimated, in seconds
        self._size = 1

    def run(self) -> Iterator[Result]:
        while True:
            self._send()
            if self._delivered in self._results:
                yield from self._deliver()
                while not self._reports.empty():
                    self._receive(*self._reports.get())
            elif self._running:
                self._wait()
            else:
                break
        if self._source_error:
            raise self._source_error

    def _deliver(self) -> Iterator[Result]:
        """Yield the next results, but not so many that the workers run dry meanwhile."""
        for index in range(self._delivered, self._delivered + MAX_CHUNK):
            if index not in self._results:
                return
            self._delivered += 1
            yield self._results.pop(index)

    def _wait(self) -> None:
        with suppress(Empty):
            self._receive(*self._reports.get(timeout=_TICK_SECONDS))
        self._workers.tick()
        if self._delivered not in self._results:
            awaited = self._running.get(self._delivered)
            self._limits.report(awaited.nodes if awaited else 0)

    def _send(self) -> None:
        """Give work to every worker that may have some."""
        if self._out_of_memory and not self._running:
            self._alone, level, limits = self._out_of_memory.popleft()
            self._submit(self._alone, [level], limits, limits.memory, threads=1)
        if self._out_of_memory or self._alone in self._running:
            return
        workers, is_local = self._workers, isinstance(self._workers, LocalWorkers)
        # Where a spare task cannot run until a job is free, it hides the wait for the next one.
        slots = workers.jobs * (2 if is_local and self._size > 1 else 1)
        deadline = perf_counter() + _TICK_SECONDS
        while len(self._running) < slots and (piece := self._next_piece()):
            unfinished = self._read - self._delivered - len(self._results)
            left = unfinished if self._source is None else workers.jobs
            threads = max(1, workers.jobs // left) if is_local and len(piece[1]) == 1 else 1
            share = max(1, self._limits.memory // min(left, workers.sharers))
            self._submit(*piece, self._limits, share, threads)
            if perf_counter() > deadline:  # the source is slow, and results may be waiting
                return

    def _next_piece(self) -> tuple[int, list[Level]] | None:
        if self._returned:
            start, levels = heappop(self._returned)
            if rest := levels[self._size :]:
                heappush(self._returned, (start + self._size, rest))
            return start, levels[: self._size]
        if self._read - self._delivered >= WINDOW * self._workers.jobs:
            return None
        # Reading a little further shows in good time that the end is near.
        self._read_ahead(self._size + self._workers.jobs - len(self._fresh))
        start = self._read - len(self._fresh)
        levels, self._fresh = self._fresh[: self._size], self._fresh[self._size :]
        return (start, levels) if levels else None

    def _read_ahead(self, count: int) -> None:
        """Read up to `count` levels. A source that is slow must not keep results waiting."""
        deadline = perf_counter() + _TICK_SECONDS
        try:
            while self._source is not None and count > 0 and perf_counter() < deadline:
                self._fresh.append(next(self._source))
                self._read += 1
                count -= 1
        except StopIteration:
            self._source = None
        except Exception as error:
            self._source, self._source_error = None, error

    def _submit(
        self, start: int, levels: list[Level], limits: Limits, memory: int, threads: int
    ) -> None:
        workers = self._workers
        limits = limits.with_memory(memory).replace(threads=threads, progress=None)
        budget = _BUDGET_LATENCIES * workers.latency
        self._running[start] = Chunk(levels, self._search, limits, budget, workers.stop)
        workers.submit(
            self._running[start],
            lambda outcome: self._reports.put((start, limits, outcome)),
            # Processes start once threads have lost as much time as that costs.
            holds_gil=len(levels) > 1 and self._gil_waits > _PROCESS_SECONDS,
        )

    def _receive(self, start: int, limits: Limits, outcome: Outcome | BaseException) -> None:
        levels = self._running.pop(start).levels
        if isinstance(outcome, WorkerKilledError):
            # Any level on a worker may have killed it, so only one that ran alone is to blame.
            if start == self._alone:
                self._results[start] = Result("memory-limit", None, 0, 0.0)
            else:
                self._out_of_memory += [(*each, self._limits) for each in enumerate(levels, start)]
            return
        if isinstance(outcome, BaseException):
            raise outcome
        results, seconds, is_next_slow = outcome
        self._adapt(len(results) + is_next_slow, seconds)
        for index, result in enumerate(results, start):
            if result.status == "memory-limit" and (again := self._second_try(limits, seconds)):
                self._out_of_memory.append((index, levels[index - start], again))
            else:
                self._results[index] = result
        done = len(results)
        for first, end in (done, done + is_next_slow), (done + is_next_slow, len(levels)):
            if first < end:
                heappush(self._returned, (start + first, levels[first:end]))

    def _second_try(self, had: Limits, seconds: float) -> Limits | None:
        """Return the limits for a level that ran out of memory, if it may do better alone."""
        if had.memory < self._limits.memory:
            return self._limits
        # One thread needs less memory than several, but must have the time to get as far.
        if had.threads > 1 and 2 * seconds < had.time_limit:
            return self._limits.replace(time_limit=had.time_limit - seconds)
        return None

    def _adapt(self, count: int, seconds: float) -> None:
        """Size the next chunks by the last ones. One quick level may be luck, so grow by steps."""
        self._level_seconds = max(1e-9, (self._level_seconds + seconds / count) / 2)
        contention = min(1, self._workers.jobs * _PYTHON_SECONDS / self._level_seconds)
        self._gil_waits += count * _PYTHON_SECONDS * contention
        fitting = _CHUNK_LATENCIES * self._workers.latency / self._level_seconds
        self._size = max(1, min(int(fitting), 2 * self._size, MAX_CHUNK))
