"""Commands at a terminal, and the keys that stop them: a pseudo-terminal, or a Windows console.

A process has one console at most, so on Windows this file also runs as a helper beside the command.
"""

import ctypes
import os
import signal
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

IS_WINDOWS = sys.platform == "win32"
# For a `Popen` that `press_ctrl_c` or `kill` is to reach, with its children and nothing else.
APART = (
    {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {"start_new_session": True}
)
OBEYS_ESCAPES = "(escape sequences are on)"

_CTRL_C_EVENT, _CTRL_BREAK_EVENT = 0, 1
_VIRTUAL_TERMINAL_PROCESSING = 4
_ALL_ACCESS = 0x1FFFFF


def press_ctrl_c(process):
    if IS_WINDOWS:
        _helper("_press", _CTRL_C_EVENT, process.pid)
    else:
        os.killpg(process.pid, signal.SIGINT)


def kill(process):
    """Ask it to end: with SIGTERM, or on Windows with Ctrl-Break."""
    if IS_WINDOWS:
        _helper("_press", _CTRL_BREAK_EVENT, process.pid)
    else:
        process.terminate()


def at_terminal(command, until, cwd):
    """Run a command with a terminal for all its streams, and return what it shows up to `until`.

    From a console that is the text on the screen, and then any `OBEYS_ESCAPES`.
    """
    if IS_WINDOWS:
        return _helper("_watch_console", [*map(str, command)], until, str(cwd))
    import fcntl
    import termios

    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    shown = b""
    with open(screen, "rb", 0) as reader, subprocess.Popen(command, cwd=cwd, **streams) as process:
        os.close(terminal)
        with suppress(OSError):  # Linux tells so that the command has ended.
            while until.encode() not in shown and (block := reader.read(4096)):
                shown += block
        process.kill()
    return shown.decode(errors="replace")


def _helper(function, *arguments):
    script = f"import terminal; terminal.{function}(*{arguments!r})"
    options = {"cwd": Path(__file__).parent, "stdin": subprocess.DEVNULL, **APART}
    return subprocess.check_output([sys.executable, "-c", script], **options).decode()


def _press(key, pid):
    kernel = ctypes.windll.kernel32
    kernel.FreeConsole()
    assert kernel.AttachConsole(pid)
    ignore = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(lambda _: True)
    kernel.SetConsoleCtrlHandler(ignore, True)  # The key reaches this process too.
    if kernel.GenerateConsoleCtrlEvent(key, 0):
        os._exit(0)
    # Wine 8 has no Ctrl-Break, so start the thread that a console would.
    process = kernel.OpenProcess(_ALL_ACCESS, False, pid)
    os._exit(not kernel.CreateRemoteThread(process, None, 0, kernel.CtrlRoutine, key, 0, None))


def _watch_console(command, until, cwd):
    import msvcrt
    import time

    kernel = ctypes.windll.kernel32
    with open("CONIN$", "rb") as keyboard, open(os.open("CONOUT$", os.O_RDWR), "wb") as screen:
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(screen.fileno()))
        cells, number = ctypes.create_unicode_buffer(20_000), ctypes.c_uint()
        kernel.SetConsoleMode(handle, 3)  # As a new console has it.
        process = subprocess.Popen(command, stdin=keyboard, stdout=screen, stderr=screen, cwd=cwd)
        is_running = True
        while is_running and until not in cells.value:
            time.sleep(0.05)
            is_running = process.poll() is None
            kernel.ReadConsoleOutputCharacterW(
                handle, cells, len(cells) - 1, 0, ctypes.byref(number)
            )
        process.kill()
        process.wait()
        kernel.GetConsoleMode(handle, ctypes.byref(number))
    mode = OBEYS_ESCAPES if number.value & _VIRTUAL_TERMINAL_PROCESSING else ""
    sys.stdout.buffer.write(f"{cells.value.rstrip()}{mode}".encode())
