"""What a search may spend, and the loop that holds it to that."""

from __future__ import annotations

import sys
from time import perf_counter

from sokoban import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from sokoban._search.protocol import AnySearch
    from sokoban.result import Status

    Progress = Callable[[int], object]

USUAL_MEMORY_LIMIT = 2 << 30
INTERPRETER_BYTES = 16 << 20
JUDGE_CELLS, JUDGE_BOXES = 256, 5  # The judge's largest level.
JUDGE_MEMORY_LIMIT = 42 << 20  # With the interpreter, that is less than 64 MB.
SLICE = 3_000_000  # The work between looks at the clock. A unit is about a nanosecond.

_ENDLESS = float("inf")


def default_memory_limit(allowance: float) -> int:
    """Leave a quarter of what the system allows to the interpreters, and two's worth at least."""
    searches = min(allowance * 3 / 4, allowance - 2 * INTERPRETER_BYTES)
    return int(min(max(searches, allowance / 4), USUAL_MEMORY_LIMIT))


class Limits:
    """The limits of each search of a run. The first four are as `solve` takes them.

    Nodes and work are clocks that read the same on every machine. A search that passes either
    limit ends with "time-limit", too. A `default_memory` stands in for the machine's default.
    """

    _machine_default: int | None = None  # Read once, when a search first needs it.

    def __init__(
        self,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        progress: Progress | None = None,
        threads: int = 1,
        node_limit: float = _ENDLESS,
        work_limit: float = _ENDLESS,
        default_memory: int | None = None,
    ) -> None:
        if not isinstance(memory_limit, (int, float, type(None))):
            raise TypeError(f"memory_limit must be a number of bytes, not {memory_limit!r}")
        if not ((time_limit or 0) >= 0 and (memory_limit or 0) >= 0):
            raise ValueError("a limit must be 0 or more")
        if threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self.time_limit = _ENDLESS if time_limit is None else time_limit
        # Half of what a `size_t` holds, so that no sum of two sizes overflows.
        self.memory_limit = None if memory_limit is None else int(min(memory_limit, sys.maxsize))
        self.progress = progress
        self.threads = threads
        self.node_limit = node_limit
        self.work_limit = work_limit
        self.default_memory = default_memory

    def replace(self, **changes: Any) -> Limits:
        return Limits(**vars(self) | changes)

    def until(self, deadline: float) -> Limits:
        """Return the same limits, with the time that is left before `perf_counter` reads this."""
        return self.replace(time_limit=max(0, deadline - perf_counter()))

    def with_memory(self, share: int) -> Limits:
        """Return the limits with a share of the memory. A share of the default is a default."""
        name = "default_memory" if self.memory_limit is None else "memory_limit"
        return self.replace(**{name: share})

    @property
    def memory(self) -> int:
        """The `memory_limit` or, for None, this machine's default."""
        if self.memory_limit is not None:
            return self.memory_limit
        if Limits._machine_default is None:
            Limits._machine_default = default_memory_limit(_system.memory_allowance())
        return self.default_memory or Limits._machine_default

    @property
    def is_bounded(self) -> bool:
        """Whether time or work will end a search that could go on for ever."""
        return min(self.time_limit, self.work_limit) < _ENDLESS

    def report(self, nodes: int) -> None:
        if self.progress:
            self.progress(nodes)

    def is_late(self, started: float) -> bool:
        return perf_counter() - started >= self.time_limit

    def start(self, search: AnySearch, cells: int, work: int) -> Status | None:
        """Run a first slice of at most this much work."""
        # On a small board it takes a few megabytes, which any machine has without being asked.
        is_safe = self.memory_limit is None and cells <= JUDGE_CELLS
        ending = search.run(min(work, SLICE), USUAL_MEMORY_LIMIT if is_safe else self.memory)
        return None if ending == "gave-up" else ending

    def finish(self, search: AnySearch, started: float) -> Status:
        """Run a complete search, a slice at a time, until it ends or meets a limit."""
        memory = self.memory
        while True:
            self.report(search.nodes)
            if search.memory_used > memory // 4:
                _system.stop_keeping_freed_blocks()
            is_spent = search.nodes > self.node_limit or search.work >= self.work_limit
            if is_spent or self.is_late(started):
                return "time-limit"
            if ending := search.run(SLICE, memory):
                assert ending != "gave-up"
                return ending
