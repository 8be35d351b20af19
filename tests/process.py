"""Running the command line as a user does."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "sokoban"]


def run(*words, stdin=b""):
    """Run `python -m sokoban WORDS`. The output comes back as text, stray bytes escaped."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, words)], input=data, capture_output=True, cwd=ROOT)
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
