"""A progress bar on a terminal's standard error, for runs that last."""

from __future__ import annotations

import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

_DELAY_SECONDS = 0.5
_REDRAW_SECONDS = 0.04


class ProgressBar:
    """Counts levels. It appears, and asks `count` for their total, only after a short delay."""

    def __init__(self, count: Callable[[], int | None]) -> None:
        self._count = count
        self._due = perf_counter() + _DELAY_SECONDS if sys.stderr.isatty() else float("inf")
        self._bar: Any = None  # Importing tqdm would slow every short run.

    def show(self, done: int, note: str = "") -> None:
        if (now := perf_counter()) < self._due:
            return
        self._due = now + _REDRAW_SECONDS
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                total=self._count(), initial=done, unit=" levels", leave=False, dynamic_ncols=True
            )
        self._bar.n = done
        self._bar.set_postfix_str(note)

    def hide(self) -> None:
        """Make way for other output, until the next `show`."""
        if self._bar is not None:
            self._bar.clear()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
