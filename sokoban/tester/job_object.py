"""The processes of one run on Windows, which keeps them together in a job object."""

from __future__ import annotations

import ctypes
import subprocess
import sys
from contextlib import suppress
from ctypes import byref, c_size_t, c_uint64, sizeof
from ctypes.wintypes import DWORD, HANDLE

import psutil

from sokoban._system import windows

assert sys.platform == "win32"

# From winnt.h and winbase.h.
_BASIC_ACCOUNTING, _PROCESS_ID_LIST, _EXTENDED_LIMITS = 1, 3, 9
_DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x400, 0x2000
_TERMINATE, _VM_READ, _SET_QUOTA, _QUERY_INFORMATION = 0x1, 0x10, 0x100, 0x400
_CREATE_SUSPENDED = 0x4

_TICKS_A_SECOND = 10_000_000
_MOST_LISTED = 4096
_DEATH_SECONDS = 2


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", DWORD),
        ("working_set", c_size_t * 2),
        ("processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io", c_uint64 * 6), ("memory", c_size_t * 4))


class _ProcessIds(ctypes.Structure):
    _fields_ = (("assigned", DWORD), ("listed", DWORD), ("ids", c_size_t * _MOST_LISTED))


class _Accounting(ctypes.Structure):
    _fields_ = (("user", c_uint64), ("kernel", c_uint64), ("others", c_uint64 * 4))


class _MemoryCounters(ctypes.Structure):
    _fields_ = (("header", DWORD * 2), ("peak_working_set", c_size_t), ("others", c_size_t * 7))


class JobObject:
    """A `ProcessTree` that no descendant leaves, and that ends even if this process is killed."""

    def __init__(self, environment: dict[str, str]) -> None:
        # In a group of its own it gets no Ctrl-C, which would look like a crash.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        self.options = {"creationflags": flags, "env": environment}
        self._leader = HANDLE()
        self._job = windows.new_handle("CreateJobObjectW", None, None)
        limits = _ExtendedLimits()
        # A crash would otherwise wait behind a dialog.
        limits.basic.flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
        arguments = self._job, _EXTENDED_LIMITS, byref(limits), sizeof(limits)
        windows.call("SetInformationJobObject", *arguments)

    def adopt(self, pid: int, seconds: float) -> None:
        """The program starts only now, so that it has no child outside the job."""
        access = _TERMINATE | _VM_READ | _SET_QUOTA | _QUERY_INFORMATION
        self._leader = windows.new_handle("OpenProcess", access, False, pid)
        windows.call("AssignProcessToJobObject", self._job, self._leader)
        psutil.Process(pid).resume()

    def members(self) -> list[psutil.Process]:
        ids, members = _ProcessIds(), []
        arguments = self._job, _PROCESS_ID_LIST, byref(ids), sizeof(ids), None
        with suppress(OSError):  # With too many, it lists those that fit.
            windows.call("QueryInformationJobObject", *arguments)
        for pid in ids.ids[: ids.listed]:
            with suppress(psutil.Error):
                members.append(psutil.Process(pid))
        return members

    def peak_once_ended(self, process: subprocess.Popen[bytes]) -> int | None:
        if process.poll() is None:
            return None
        counters = _MemoryCounters()
        with suppress(OSError):
            arguments = self._leader, byref(counters), sizeof(counters)
            windows.call("K32GetProcessMemoryInfo", *arguments)
        return int(counters.peak_working_set)

    def close(self) -> float:
        members, times = self.members(), _Accounting()
        with suppress(OSError):
            arguments = self._job, _BASIC_ACCOUNTING, byref(times), sizeof(times), None
            windows.call("QueryInformationJobObject", *arguments)
        windows.close(self._job)
        if self._leader:
            windows.close(self._leader)
        with suppress(psutil.Error):
            psutil.wait_procs(members, _DEATH_SECONDS)
        return int(times.user + times.kernel) / _TICKS_A_SECOND
