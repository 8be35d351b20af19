"""Ctrl-C and `kill`, which both unwind a command so that its files are left in order."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sokoban.cli import exit_status

if sys.platform == "win32":
    _KILL = signal.SIGBREAK  # Ctrl-Break. Nothing there sends SIGTERM.
else:
    _KILL = signal.SIGTERM
_STOPS = (signal.SIGINT, _KILL)


@contextmanager
def exit_on_kill() -> Iterator[None]:
    handler = signal.signal(_KILL, lambda *_: sys.exit(exit_status.TERMINATED))
    try:
        yield
    finally:
        signal.signal(_KILL, handler)


def exit_on_terminal_signals() -> None:
    """Unwind on a closed terminal and on Ctrl-\\ too, for children that get neither signal."""
    if sys.platform != "win32":
        for number in signal.SIGHUP, signal.SIGQUIT:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda caught, _: sys.exit(128 + caught))


@contextmanager
def postponed() -> Iterator[None]:
    """Let either take effect only when the block ends."""
    caught: list[int] = []
    handlers = [signal.signal(stop, lambda number, _: caught.append(number)) for stop in _STOPS]
    try:
        yield
    finally:
        for stop, handler in zip(_STOPS, handlers, strict=True):
            signal.signal(stop, handler)
    for number in caught:
        signal.raise_signal(number)
