"""Running the command line as a user does."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests import fork_server

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "sokoban"]

_READ_AT_START = {"PYTHONHASHSEED", "PYTHONIOENCODING"}  # Too late to set in a fork.


def run(*words, stdin=b""):
    """Run `python -m sokoban WORDS`. The output comes back as text, undecoded bytes escaped.

    On Linux the process is forked from one that has imported the package, which is much quicker.
    """
    command = [*COMMAND, *map(str, words)]
    data = stdin.encode() if isinstance(stdin, str) else stdin
    if _READ_AT_START & os.environ.keys() or sys.platform != "linux":
        done = subprocess.run(command, input=data, capture_output=True, cwd=ROOT)
    else:
        done = subprocess.CompletedProcess(command, *fork_server.run(command[3:], data, ROOT))
    done.stdout = done.stdout.decode(errors="surrogateescape")
    done.stderr = done.stderr.decode(errors="surrogateescape")
    assert "Traceback" not in done.stderr
    return done


def symlink(target, link):
    """Make a symbolic link, or skip the test where that takes a privilege, as on Windows."""
    with suppress(OSError):
        os.symlink(target, link)
    if not os.path.islink(link):
        pytest.skip("needs symbolic links")
