"""What a POSIX shell and its streams do for a command, and Windows leaves to the command."""

from __future__ import annotations

import os
import sys
from io import TextIOWrapper


def use_plain_streams() -> None:
    """Write UTF-8 and `\\n` to a pipe or a redirection, as to every file."""
    encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors=stream.errors, newline="\n")


def expand_wildcards(words: list[str]) -> list[str]:
    """Replace each pattern by its files, if it has any. The words of a tested program stay."""
    end = words.index("--") if words[:1] == ["test"] and "--" in words else len(words)
    return [name for word in words[:end] for name in _matches(word) or [word]] + words[end:]


def _matches(word: str) -> list[str]:
    if word.startswith("-") or {"*", "?"}.isdisjoint(word):
        return []
    from glob import glob

    return sorted(glob(word.replace("[", "[[]")), key=str.lower)  # A bracket is part of a name.
