"""Solving many levels: lazily, in order and on many cores."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from sokoban._limits import INTERPRETER_BYTES, USUAL_MEMORY_LIMIT, Limits
from sokoban._system import memory_allowance, usable_cores
from sokoban.level import Level
from sokoban.result import Objective, Result
from sokoban.solver import solve_within

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome = TypeVar("Outcome")


def solve_many(
    levels: Iterable[Level],
    *,
    method: str = "auto",
    optimal: Objective | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Generator[Result]:
    """Yield the result of each level, in order. Levels are read only a little ahead.

    Closing the generator ends the searches. An error that `levels` raises comes in its turn,
    after the results of the levels before it.

    Args:
        time_limit: Seconds for each level.
        memory_limit: Bytes for all the searches together or, with `scheduler`, for each worker,
            within its own memory. A level that runs out of its share is tried again alone.
        jobs: How many levels to solve at a time. The default is the usable cores, or the
            cluster's threads. One job runs on the calling thread.
        executor: A `concurrent.futures` executor to run on, in place of this package's workers.
        scheduler: The address of a Dask scheduler to run on.
        progress: Called on this thread while a result is slow to come, with the nodes that its
            search has expanded (0 if it runs in another process). It may raise, to end the run.
    """
    search = partial(solve_within, method=method, optimal=optimal)
    limits = Limits(time_limit, memory_limit, progress)
    return map_in_order(search, levels, limits, jobs, executor, scheduler)


def map_in_order(
    search: Callable[[Any, Limits], Outcome],
    items: Iterable[Any],
    limits: Limits,
    jobs: int | None,
    executor: Executor | None = None,
    scheduler: str | None = None,
) -> Generator[Outcome]:
    """`solve_many` for any picklable `search` whose outcome has a `status`."""
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    if executor is not None and scheduler is not None:
        raise ValueError("give an executor or a scheduler, not both")
    if scheduler is not None and limits.memory_limit is None:
        limits = limits.replace(memory_limit=USUAL_MEMORY_LIMIT)  # Not this machine's memory.
    local = jobs or default_jobs()
    if executor is None and scheduler is None and local == 1:
        return (search(item, limits) for item in items)

    def results(task: Callable[..., Any]) -> Generator[Any]:
        from sokoban.parallel.dispatch import Dispatcher
        from sokoban.parallel.workers import LocalWorkers, Workers

        workers = LocalWorkers(local) if executor is None else Workers(local, executor)
        if scheduler is not None:
            from sokoban.parallel.cluster import ClusterWorkers

            workers = ClusterWorkers(jobs, scheduler)
        with closing(workers):
            yield from Dispatcher(items, task, limits, workers).run()

    return results(search)


def default_jobs() -> int:
    """Count the usable cores, or the interpreters that fit beside the searches if fewer."""
    spare = memory_allowance() - Limits().memory
    return max(1, int(min(usable_cores(), spare / INTERPRETER_BYTES - 1)))
