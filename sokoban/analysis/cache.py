"""A cache of bounded bytes, which threads may share and a forked child may use."""

from __future__ import annotations

import os
from collections.abc import Hashable
from operator import itemgetter
from threading import Lock
from typing import Any

from cachetools import LRUCache

_LOCK = Lock()  # For all caches.

if hasattr(os, "register_at_fork"):  # A child must not inherit a change that is half made.
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


class Cache:
    """At most `limit` bytes of entries. The least recently used goes first."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(limit, itemgetter(1))

    def get(self, key: Hashable) -> Any:
        with _LOCK:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        if size <= self.limit:
            with _LOCK:
                self._entries[key] = value, size

    def __deepcopy__(self, memo: object) -> Cache:
        return self  # A tree search copies its environment at every node.

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, (self.limit,)
