"""Searches that take turns, and share a memory limit and any spare threads.

Turns go by work counted, never by the clock, so one thread gives the same answer every time.
"""

from __future__ import annotations

import sys

from sokoban._path import walk_in_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Sequence
    from concurrent.futures import Future, ThreadPoolExecutor
    from typing import Any

    from sokoban._search.protocol import AnySearch, Ending, Steps
    from sokoban.level import Level

_FIRST_TURN = 400_000  # Turns start short, and grow with the work done.
_GROWTH = 8
_TURN_WORK = 2_000  # What Python takes for a turn,
_MOVE_WORK = 100  # and for each move of a walk.


class _Job:
    def __init__(self, search: AnySearch, share: float, due: float, most_memory: int) -> None:
        self.search = search
        self.share = share
        self.due = due  # The job whose turn is next has had the least work for its share.
        self.most_memory = most_memory
        # As of its last turn, since a search that is running cannot be asked.
        self.work = self.nodes = 0
        self.held = search.memory_used  # In use, or promised to it while it runs.

    def run(self, work: int, memory_limit: int) -> Ending | None:
        work = int(work * min(self.share, 1))  # A small share starts with a short turn.
        return self.search.run(max(work, 1), min(memory_limit, self.most_memory))


class Scheduler:
    """A search leaves as soon as it has ended, which frees its memory.

    Attributes:
        work, nodes: Of all the turns so far.
        solution, lower_bound: What the `Procedure` that it serves has found.
    """

    def __init__(self, threads: int = 1) -> None:
        self.work = self.nodes = self.lower_bound = self.longest_turn = self.memory_limit = 0
        self.solution: Sequence[int] = ()
        self._threads = threads
        self._jobs: list[_Job] = []
        self._running: dict[Future[Ending | None], _Job] = {}
        self._pool: ThreadPoolExecutor | None = None

    def add(self, search: AnySearch, share: float = 1, most_memory: int = sys.maxsize) -> None:
        due = min([job.due for job in self._jobs], default=0)
        self._jobs.append(_Job(search, share, due, most_memory))

    def remove(self, *searches: AnySearch | None) -> None:
        self._jobs = [job for job in self._jobs if job.search not in searches]

    @property
    def searches(self) -> list[AnySearch]:
        return [job.search for job in self._jobs]

    @property
    def memory_used(self) -> int:
        return sum([job.held for job in {*self._jobs, *self._running.values()}])

    def take_turn(self) -> tuple[AnySearch, Ending | None]:
        """Return the search whose turn has just ended, which is idle until the next call."""
        work = min(self.longest_turn, _FIRST_TURN + self.work // _GROWTH)
        if self._running or min(self._threads, len(self._jobs)) > 1:
            job, ending = self._take_turns_in_parallel(work)
        else:
            job = min(self._jobs, key=lambda job: job.due)
            ending = job.run(work, job.held + self._spare_memory())
        search = job.search
        work = search.work - job.work + _TURN_WORK
        self.work += work
        self.nodes += search.nodes - job.nodes
        job.due += work / job.share
        job.work, job.nodes, job.held = search.work, search.nodes, search.memory_used
        if ending:
            self.remove(search)
        return search, ending

    def _take_turns_in_parallel(self, work: int) -> tuple[_Job, Ending | None]:
        from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

        # The pool's threads end, after their turn, as soon as it is dropped.
        pool = self._pool = self._pool or ThreadPoolExecutor(self._threads)
        idle = [job for job in self._jobs if job not in self._running.values()]
        idle.sort(key=lambda job: job.due)
        for job in idle[: self._threads - len(self._running)]:
            job.held += self._spare_memory() // 2
            self._running[pool.submit(job.run, work, job.held)] = job
        finished = wait(self._running, return_when=FIRST_COMPLETED).done.pop()
        return self._running.pop(finished), finished.result()

    def _spare_memory(self) -> int:
        return max(0, self.memory_limit - self.memory_used)

    def finish(
        self, search: AnySearch, most_work: float = float("inf")
    ) -> Generator[None, None, Ending | None]:
        """Run a search that has no company, until it ends or has done so much work."""
        end, ending = self.work + most_work, None
        self.add(search)
        self._jobs[-1].work, self._jobs[-1].nodes = search.work, search.nodes  # Charged already.
        while not ending and self.work < end:
            ending = self.take_turn()[1]
            yield
        self.remove(search)
        return ending

    def walk(self, level: Level, pushes: Sequence[int]) -> Generator[None, None, str]:
        """Do what `full_walk` does, in turns."""
        moves = ""
        for piece in walk_in_pieces(level, pushes):
            if moves:
                yield
            moves += piece
            self.work += _MOVE_WORK * len(piece) + 4 * len(level.tiles)
        return moves


class Procedure:
    """A search that is written in Python, as a generator which gives turns to other searches.

    `steps` is called with a scheduler and the `arguments`. It yields after each turn, and returns
    how it ended.
    """

    def __init__(self, steps: Callable[..., Steps], *arguments: Any, threads: int = 1) -> None:
        self.work = self.nodes = self.memory_used = self.lower_bound = 0
        self._scheduler = Scheduler(threads)
        self._steps = steps(self._scheduler, *arguments)
        self._ending: Ending | None = None

    def run(self, work: int, memory_limit: int) -> Ending | None:
        scheduler = self._scheduler
        scheduler.longest_turn, scheduler.memory_limit = work, memory_limit
        try:
            while not self._ending and scheduler.work < self.work + work:
                next(self._steps)
        except StopIteration as stop:
            self._ending = stop.value
        self.work, self.nodes = scheduler.work, scheduler.nodes
        self.memory_used, self.lower_bound = scheduler.memory_used, scheduler.lower_bound
        return self._ending

    def pushes(self) -> Sequence[int]:
        return self._scheduler.solution
