"""Ctrl-C, `kill` and a closed terminal unwind a command, so that it leaves its files in order."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

# Each signal with its exit status, which is 128 and its number, as shells report it.
if sys.platform == "win32":
    _KILLS: dict[int, int] = {signal.SIGBREAK: 143}  # Ctrl-Break. Nothing there sends SIGTERM.
else:
    _KILLS: dict[int, int] = {n: 128 + n for n in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)}


def exit_on_kill() -> AbstractContextManager[None]:
    return _handling(_KILLS, lambda number, _: sys.exit(_KILLS[number]))


@contextmanager
def postponed() -> Iterator[None]:
    """Let any of them take effect only when the block ends."""
    caught: list[int] = []
    with _handling([signal.SIGINT, *_KILLS], lambda number, _: caught.append(number)):
        yield
    for number in caught:
        signal.raise_signal(number)


@contextmanager
def _handling(numbers: Iterable[int], handler: Callable[[int, object], object]) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so."""
    heeded = (number for number in numbers if signal.getsignal(number) != signal.SIG_IGN)
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
