"""`--levels`: which of a file's levels a command takes."""

import re
import sys
from collections import deque
from collections.abc import Iterator
from threading import Thread
from time import perf_counter

from sokoban.errors import InputError
from sokoban.formats.entry import Entry
from sokoban.formats.reader import LevelFile

_RANGE = re.compile(r"\s*(\d{1,18})\s*(?:(-)\s*(\d{1,18})?\s*)?")
_NO_END = sys.maxsize
_BLOCK_SECONDS = 0.005
_TICK_SECONDS = 0.02


class Selection:
    """The numbers of levels in a file, from 1, such as `1-10,15,20-`."""

    def __init__(self, text: str = "1-") -> None:
        self._ranges = [_range(part) for part in text.split(",")]
        self._takes_all = self._ranges == [range(1, _NO_END)]
        self._last = max(span[-1] for span in self._ranges)

    def pick(self, levels: LevelFile) -> Iterator[Entry]:
        """Yield the selected entries in the file's order. One past its end is an error."""
        return filter(None, self.follow(levels, is_pipe=False))

    def follow(self, levels: LevelFile, is_pipe: bool) -> Iterator[Entry | None]:
        """Yield them, and None for each tick in which a pipe keeps us waiting.

        They are read in blocks. To read and use them by turns takes easy levels a fifth longer.
        """
        entries = self._entries(levels)
        ready: deque[Entry | Exception] = deque()

        def read() -> None:
            deadline = perf_counter() + _BLOCK_SECONDS
            try:
                while perf_counter() < deadline:
                    ready.append(next(entries))
            except Exception as ending:
                ready.append(ending)

        while True:
            reader = Thread(target=read, daemon=True)  # An executor's thread would delay the exit.
            (reader.start if is_pipe else read)()
            while reader.is_alive() or ready:
                if not ready:
                    reader.join(_TICK_SECONDS)
                match ready.popleft() if ready else None:
                    case StopIteration():
                        return
                    case Exception() as error:
                        raise error
                    case entry:
                        yield entry

    def _entries(self, levels: LevelFile) -> Iterator[Entry]:
        count = 0
        with levels:
            for count, entry in enumerate(levels, 1):
                if self._takes_all or any(count in span for span in self._ranges):
                    yield entry
                if count == self._last:
                    return
        needed = max(span[0] if span.stop == _NO_END else span[-1] for span in self._ranges)
        if needed > count:
            raise InputError(f"no level {needed}: the last is {count}", file=levels.name)


def _range(text: str) -> range:
    if match := _RANGE.fullmatch(text):
        first, dash, last = match.groups()
        span = range(int(first), _NO_END if dash and not last else int(last or first) + 1)
        if span and span.start:
            return span
    raise ValueError(f"expected numbers from 1, such as 1-10,15, found {text!r}")
