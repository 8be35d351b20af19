"""What the machine and its container allow, and keeping the allocator within a limit.

Judge mode loads this module, so it imports only what Python has loaded already.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MEMBERSHIP = "/proc/self/cgroup"
_CGROUPS = "/sys/fs/cgroup"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.
_LARGE_BLOCK = 128 << 10

_keeps_freed_blocks = True


def memory_allowance() -> int:
    """Return the bytes that this process may use: the machine's, or a cgroup's if fewer."""
    limits = [sys.maxsize, _physical_memory()]
    for group, is_v2 in _groups("memory"):
        for name in ("memory.max", "memory.high") if is_v2 else ("memory.limit_in_bytes",):
            limits += _numbers(f"{group}/{name}")
    return min(limit for limit in limits if limit > 0)


def usable_cores() -> int:
    """Count the cores that this process may use, within its cgroups' quotas."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    for group, is_v2 in _groups("cpu"):
        names = ("cpu.max",) if is_v2 else ("cpu.cfs_quota_us", "cpu.cfs_period_us")
        match [number for name in names for number in _numbers(f"{group}/{name}")]:
            case [quota, period]:
                cores = min(cores, max(1, round(quota / period)))
    return cores


def _physical_memory() -> int:
    """Return 0 or less if the system does not say."""
    if sys.platform == "win32":
        from sokoban._system.windows import physical_memory

        return physical_memory()
    is_known = "SC_PHYS_PAGES" in os.sysconf_names
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if is_known else 0


def _groups(controller: str) -> Iterator[tuple[str, bool]]:
    """Yield the folder of this process's cgroup and each above it, and whether it is version 2.

    A container may see its own group at the root, where the longer paths do not exist.
    """
    paths = {}
    for line in _text(_MEMBERSHIP).splitlines():
        controllers, _, path = line.partition(":")[2].partition(":")
        paths.update(dict.fromkeys(controllers.split(","), path.rstrip("/")))
    is_v2 = controller not in paths
    root = _CGROUPS if is_v2 else f"{_CGROUPS}/{controller}"
    parts = paths.get("" if is_v2 else controller, "").split("/")
    for depth in range(1, len(parts) + 1):
        yield root + "/".join(parts[:depth]), is_v2


def _numbers(path: str) -> list[int]:
    """Return a file's numbers, without the "max" or -1 that stands for no limit."""
    return [int(word) for word in _text(path).split() if word.isdecimal()]


def _text(path: str) -> str:
    """Return a file's text, or nothing if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def stop_keeping_freed_blocks() -> None:
    """Keep the process near what its searches hold, from now on.

    glibc keeps freed blocks of up to 32 MB for reuse, in a heap for each thread, which can add
    up to many times the limit. Reuse makes small levels a tenth faster, so it ends only once a
    search holds a good part of its limit.
    """
    global _keeps_freed_blocks
    if not _keeps_freed_blocks or sys.platform != "linux":
        return
    _keeps_freed_blocks = False
    try:
        from ctypes import CDLL

        libc = CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK)
        libc.malloc_trim(0)
    except (ImportError, OSError, AttributeError):
        pass  # This is not glibc.
