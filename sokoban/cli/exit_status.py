"""The exit statuses that the commands share."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

SUCCESS = 0
FAILURE = 1
BAD_INPUT = 2
LIMIT = 3
INTERRUPTED = 130  # 128 + SIGINT, as shells report it
CLOSED_PIPE = 141  # 128 + SIGPIPE

_BY_PRECEDENCE = {
    "invalid": BAD_INPUT,
    "unsolvable": FAILURE,
    "dead": FAILURE,
    "breach": FAILURE,
    "time-limit": LIMIT,
    "memory-limit": LIMIT,
}


def of_run(statuses: Container[str]) -> int:
    """Return the exit status of a run whose levels ended with these statuses."""
    return next((code for status, code in _BY_PRECEDENCE.items() if status in statuses), SUCCESS)
