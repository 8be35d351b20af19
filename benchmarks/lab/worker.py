"""Answers one JSON line for each that it reads, with the package in the current folder.

With a limit by the clock it uses only the public API, so it can run any commit.
"""

import ctypes
import json
import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

time.perf_counter = time.process_time  # So that the machine's load does not shorten a limit.
sys.path[0] = os.getcwd()

import sokoban  # noqa: E402

FIRST_SOLUTION_SECONDS = 10


def search(level, task, limit, config):
    """Without a `config`, the `limit` is in seconds. With one, it is in billions of work."""
    if config is None:
        solve, improve, limits = sokoban.solve, sokoban.improve, {"time_limit": limit}
        first_limits = {"time_limit": FIRST_SOLUTION_SECONDS}
    else:
        from sokoban._limits import Limits
        from sokoban.improver import improve_within as improve
        from sokoban.solver import solve_within as solve

        limits = {"limits": Limits(work_limit=limit * 1e9), "config": config}
        first_limits = {"limits": Limits(work_limit=FIRST_SOLUTION_SECONDS * 1e9)}
    if not task.startswith("improve-"):
        return solve(level, optimal=None if task == "any" else task, **limits)
    first = solve(level, **first_limits)
    return first and improve(level, first.solution, objective=task.split("-")[1], **limits)


def memory(name):
    """Return one of Linux's figures for this process, in bytes. Elsewhere it is 0."""
    with suppress(OSError):
        return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10
    return 0


def forget_peak(at_rest):
    with suppress(OSError, AttributeError, TypeError):
        if memory("VmRSS") > at_rest + (8 << 20):
            ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")


def main():
    at_rest = memory("VmRSS")
    for line in sys.stdin:
        board, task, limit, config = json.loads(line)
        forget_peak(at_rest)
        result = search(sokoban.Level(board), task, limit, config)
        run = {
            "status": result.status,
            "solution": result.solution or result.best_solution or "",
            "work": getattr(result, "work", 0) / 1e9,
            "seconds": result.seconds,
            "memory": memory("VmHWM"),
        }
        print(json.dumps(run), flush=True)


if __name__ == "__main__":
    main()
