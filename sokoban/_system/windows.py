"""Calls into Windows that the standard library lacks."""

import ctypes
import sys
from ctypes.wintypes import HANDLE

assert sys.platform == "win32"

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_ERROR_ALREADY_EXISTS = 183


def call(function: str, *arguments: object) -> None:
    """Call a function of kernel32 that returns whether it succeeded."""
    if not getattr(_KERNEL, function)(*arguments):
        raise ctypes.WinError(ctypes.get_last_error())


def new_handle(function: str, *arguments: object) -> HANDLE:
    """Call one that returns a handle, which the caller is to `close`.

    Raises:
        FileExistsError: If it was to create a named object, and there is one.
    """
    create = getattr(_KERNEL, function)
    create.restype = HANDLE
    ctypes.set_last_error(0)
    handle = HANDLE(create(*arguments))
    error = ctypes.get_last_error()
    if handle and error != _ERROR_ALREADY_EXISTS:
        return handle
    if handle:
        close(handle)
    raise ctypes.WinError(error)


def close(handle: HANDLE) -> None:
    call("CloseHandle", handle)


def physical_memory() -> int:
    # A MEMORYSTATUSEX, which starts with its own size and has the total in its second eight bytes.
    status = (ctypes.c_uint64 * 8)(64)
    call("GlobalMemoryStatusEx", status)
    return int(status[1])
