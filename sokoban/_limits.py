"""The limits that every search takes, and the slices in which it heeds them."""

from __future__ import annotations

from sokoban.level import Level

DEFAULT_MEMORY_LIMIT = 2 << 30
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
