"""Phrases for a person who reads a command's output."""

from __future__ import annotations

import sys

from sokoban.cli.messages import cause_of, printable
from sokoban.errors import InputError, counted
from sokoban.formats.entry import Entry
from sokoban.formats.source import display_name
from sokoban.moves import count_pushes, to_wasd

MOST_DIAGNOSED = 10  # Each takes searches, and a file may have a million wrong answers.

OUTCOMES = {
    "unsolvable": "unsolvable",
    "time-limit": "out of time",
    "memory-limit": "out of memory",
    "invalid": "invalid",
}
"""Each way in which a level may fail to be solved."""


def say(line: str) -> None:
    print(shown(line))


def shown(line: str) -> str:
    """Return a line that may hold a title, in characters that the terminal can show."""
    encoding = sys.stdout.encoding
    return printable(line).encode(encoding, "backslashreplace").decode(encoding)


def length(moves: int, pushes: int) -> str:
    return f"{counted(moves, 'move')} and {counted(pushes, 'push')}"


def length_of(moves: str) -> str:
    return length(len(moves), count_pushes(moves))


def spelt(moves: str, notation: str) -> str:
    """Return LURD in the letters that the person uses."""
    return to_wasd(moves) if notation == "wasd" else moves


def name_of(entry: Entry) -> str:
    is_untitled = entry.title in ("", str(entry.index))
    return f"level {entry.index}" if is_untitled else f"level {entry.index} ({entry.title})"


def fault_of(file: str, error: InputError | OSError) -> str:
    return f"{display_name(file)}: {cause_of(error)}" if isinstance(error, OSError) else str(error)
