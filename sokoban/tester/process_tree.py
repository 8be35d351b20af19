"""The processes that one run of a program started, and no others, on a POSIX system."""

from __future__ import annotations

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

assert sys.platform != "win32"

_PR_SET_CHILD_SUBREAPER = 36  # From linux/prctl.h.
_DEATH_SECONDS = 2
_MARK = "SOKOBAN_TEST_RUN"


class ProcessTree:
    """Make one, start the program with its `options` for `Popen`, and `adopt` it.

    On Linux, this process inherits the program's orphans, so not even a daemon leaves the tree.
    Elsewhere it has the program's process group, and each descendant that `members` has seen.
    """

    def __init__(self, environment: dict[str, str]) -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If it is ignored, exit statuses are lost.
        if sys.platform == "linux":
            from ctypes import CDLL, c_ulong

            CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(c_ulong, (1, 0, 0, 0)))
        self._parent = psutil.Process()
        self._strangers = set(self._descendants())
        self._members: set[psutil.Process] = set()
        self._leader = 0
        self._mark = os.urandom(8).hex()
        self._earlier_seconds = _reaped_seconds()
        self.options = {"start_new_session": True, "env": {**environment, _MARK: self._mark}}

    def adopt(self, pid: int, seconds: float) -> None:
        """Also cap its CPU time, which ends a busy program even if this process is killed."""
        self._leader = pid
        if sys.platform == "linux":
            with suppress(OSError, OverflowError, psutil.Error):
                cap = int(seconds + _DEATH_SECONDS)  # The kernel counts it only roughly, by ticks.
                psutil.Process(pid).rlimit(psutil.RLIMIT_CPU, (cap, cap))

    def members(self) -> set[psutil.Process]:
        known = {member for member in self._members if member.is_running()}
        found = filter(self._is_ours, self._descendants())
        self._members = known.union(found) - self._strangers
        return self._members

    def peak_once_ended(self, process: subprocess.Popen[bytes]) -> int | None:
        """Return None while it runs, and then its peak memory, which polls may miss, or else 0."""
        pid, status, usage = os.wait4(process.pid, os.WNOHANG)
        if not pid:
            return None
        process.returncode = os.waitstatus_to_exitcode(status)
        # A child starts with its parent's peak, so only a higher one is its own.
        if usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
            return 0
        return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def close(self) -> float:
        """End and reap them all, and return their CPU time. One may fork as it is ended."""
        if self._leader:
            with suppress(OSError):
                os.killpg(self._leader, signal.SIGKILL)
        while members := self.members():
            for member in members:
                with suppress(psutil.Error):
                    member.kill()
            _, survivors = psutil.wait_procs(members, _DEATH_SECONDS)
            self._strangers.update(survivors)  # Such as those of another user.
        return _reaped_seconds() - self._earlier_seconds

    def _descendants(self) -> list[psutil.Process]:
        """psutil reads every process of the machine, which takes longer than a short run."""
        if sys.platform == "linux":
            try:
                os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            except ChildProcessError:
                return []
        return self._parent.children(recursive=True)

    def _is_ours(self, process: psutil.Process) -> bool:
        """A shell that `exec`s this process leaves it the shell's jobs, and so their orphans.

        A container's first process gets every orphan. Then being a descendant proves nothing.
        """
        if not self._strangers and self._parent.pid != 1:
            return True
        try:
            if os.getsid(process.pid) == self._leader:
                return True
            lineage = [process, *process.parents()]
            if any(p.pid == self._leader or p in self._members for p in lineage):
                return True
            return process.environ().get(_MARK) == self._mark
        except (OSError, psutil.Error):
            return False


def _reaped_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
