"""A cache of bounded bytes, which threads may share and a forked child may use."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Any
from weakref import WeakSet

_LOCKS: WeakSet[Lock] = WeakSet()


def forkable_lock() -> Lock:
    """Return a lock that is free in a forked child, where the thread that held it is gone."""
    _LOCKS.add(lock := Lock())
    return lock


def _release_locks() -> None:
    for lock in filter(lambda lock: lock.locked(), _LOCKS):
        lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_release_locks)


class Cache:
    """At most `limit` bytes of entries. The least recently used goes first."""

    def __init__(self, limit: int) -> None:
        self.limit, self.nbytes = limit, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = forkable_lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
            return entry and entry[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            self.nbytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while self.nbytes > self.limit and self._entries:
                self.nbytes -= self._entries.popitem(last=False)[1][1]

    def __deepcopy__(self, memo: object) -> Cache:
        return self  # A tree search copies its environment at every node.

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, (self.limit,)
