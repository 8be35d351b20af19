"""A cache of bounded bytes, which threads may share and a forked child may use."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Any

_LOCK = Lock()  # For all caches.

if hasattr(os, "register_at_fork"):  # In the child, the thread that held the lock is gone.
    os.register_at_fork(after_in_child=lambda: _LOCK.release() if _LOCK.locked() else None)


class Cache:
    """At most `limit` bytes of entries. The least recently used goes first."""

    def __init__(self, limit: int) -> None:
        self.limit, self.nbytes = limit, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        with _LOCK:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
            return entry and entry[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        with _LOCK:
            self.nbytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while self.nbytes > self.limit and self._entries:
                self.nbytes -= self._entries.popitem(last=False)[1][1]

    def __deepcopy__(self, memo: object) -> Cache:
        return self  # A tree search copies its environment at every node.

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, (self.limit,)
