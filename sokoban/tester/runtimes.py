"""Telling a runtime the memory limit, as judges do. It would size its heap by the machine.

The environment reaches a runtime through any wrapper script, and yields to the command's options.
"""

from __future__ import annotations

import os
import re

_MB = 1 << 20
# What a runtime takes beside its heap: at most, as for `java Main.java`, and at least.
_OVERHEADS = 72 * _MB, 40 * _MB

# Seeing one processor, the JVM picks its leanest collector unless the command names another.
# A small young generation leaves most of the heap to a large array. Unlike -Xmx, this limit
# cannot conflict with the command's -Xms.
_JVM = (
    "-XX:+IgnoreUnrecognizedVMOptions -XX:ActiveProcessorCount=1 -XX:NewRatio=10 "
    "-XX:MaxRAMPercentage=100 -XX:ErgoHeapSizeLimit={}m"
)
_JVM_NOTICE = re.compile(rb"^Picked up JAVA_TOOL_OPTIONS: .*\n", re.MULTILINE)
_FULL_HEAP = re.compile(
    rb"Exception in thread .*OutOfMemoryError: Java heap|JavaScript heap out of memory"
)


def environments(memory_limit: int) -> list[dict[str, str]]:
    """Return one with a heap that surely fits the limit, and one with the largest that may."""
    heaps = (max(memory_limit - overhead, memory_limit // 4, 8 * _MB) for overhead in _OVERHEADS)
    return [_environment(heap // _MB) for heap in heaps]


def _environment(megabytes: int) -> dict[str, str]:
    ours = {
        "JAVA_TOOL_OPTIONS": _JVM.format(megabytes),
        "NODE_OPTIONS": f"--max-old-space-size={megabytes}",
    }
    joined = {name: f"{value} {os.environ.get(name, '')}" for name, value in ours.items()}
    return {"GOMEMLIMIT": f"{megabytes}MiB", **os.environ, **joined}


def has_full_heap(errors: bytes) -> bool:
    return bool(_FULL_HEAP.search(errors))


def without_notices(errors: bytes) -> bytes:
    return _JVM_NOTICE.sub(b"", errors)
