"""Reading from a producer that may keep us waiting."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice
from threading import Thread

from sokoban.formats.entry import Entry

_READ_AHEAD = 512
_TICK_SECONDS = 0.02


def with_pauses(entries: Iterator[Entry]) -> Iterator[Entry | None]:
    """Yield the entries, and None for each tick in which there is none."""
    ready: deque[Entry | Exception] = deque()

    def read() -> None:
        try:
            ready.extend(islice(entries, _READ_AHEAD - 1))
            ready.append(next(entries))
        except Exception as ending:
            ready.append(ending)

    while True:
        reader = Thread(target=read, daemon=True)  # An executor's thread would delay the exit.
        reader.start()
        while reader.is_alive() or ready:
            reader.join(_TICK_SECONDS)
            if not ready:
                yield None
            while ready:
                match ready.popleft():
                    case StopIteration():
                        return
                    case Exception() as error:
                        raise error
                    case entry:
                        yield entry
