"""The limits that every search takes, and the slices in which it heeds them."""

from __future__ import annotations

from sokoban._system import memory_allowance
from sokoban.level import Level

USUAL_MEMORY_LIMIT = 2 << 30
INTERPRETER_BYTES = 16 << 20


def default_memory_limit(allowance: float) -> int:
    """Leave a quarter of what the system allows to the interpreters, and two's worth at least."""
    searches = min(allowance * 3 / 4, allowance - 2 * INTERPRETER_BYTES)
    return int(min(max(searches, allowance / 4), USUAL_MEMORY_LIMIT))


DEFAULT_MEMORY_LIMIT = default_memory_limit(memory_allowance())
SLICE = 30_000  # Units of work between looks at the clock: about 3 ms.

_MAX_BYTES = (1 << 63) - 1


def check_request(level: Level, time_limit: float | None, memory_limit: int) -> int:
    """Refuse what a search cannot take, and return the memory limit as one that it can."""
    if not isinstance(level, Level):
        raise TypeError(f"expected a Level, not {type(level).__name__}: use Level(text) or load")
    if not isinstance(memory_limit, (int, float)):
        raise TypeError(f"memory_limit must be a number of bytes, not {memory_limit!r}")
    if not (time_limit is None or time_limit >= 0) or not memory_limit >= 0:
        raise ValueError("a limit must be 0 or more")
    return int(min(memory_limit, _MAX_BYTES))
