"""Messages for the person at the terminal."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO


def printable(text: str) -> str:
    """Return `text` with its control characters spelled out, so that no terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def complain(message: object) -> None:
    """Print one line on standard error. If it cannot be written, the run goes on."""
    try:
        print(f"sokoban: {printable(str(message))}", file=sys.stderr)
    except OSError:
        discard_unwritable(sys.stderr)


def cause_of(error: OSError) -> str:
    if _is_invalid_on_windows(error) and error.filename:  # Such as a wildcard with no match.
        return "No such file, or a name that Windows does not allow"
    return error.strerror or str(error)


def is_closed_pipe(error: OSError) -> bool:
    is_invalid_write = _is_invalid_on_windows(error) and not error.filename
    return isinstance(error, BrokenPipeError) or is_invalid_write


def _is_invalid_on_windows(error: OSError) -> bool:
    from errno import EINVAL

    return sys.platform == "win32" and error.errno == EINVAL


def discard_unwritable(stream: TextIO) -> None:
    """Flush what can be, then keep the interpreter's last flush from failing again."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
