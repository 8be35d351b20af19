"""`convert --unique`: one level for each puzzle, with the saved games of all its copies."""

from __future__ import annotations

from collections.abc import Iterable

from sokoban.canonical import translation
from sokoban.cli.messages import complain
from sokoban.errors import counted
from sokoban.formats.entry import Entry, Game
from sokoban.level import Level


def without_copies(files: Iterable[Iterable[Entry]]) -> list[list[Entry]]:
    """Return the entries of each file that no earlier one repeats. Invalid boards all stay."""
    first_of: dict[Level, Entry] = {}
    kept: list[list[Entry]] = []
    copies = 0
    for entries in files:
        kept.append([])
        for entry in entries:
            first = first_of.setdefault(entry.level.canonical(), entry) if entry.level else entry
            if first is entry:
                kept[-1].append(entry)
                continue
            copies += 1
            if entry.games:
                _join(first, entry)
    if copies:
        complain(f"left out {counted(copies, 'duplicate')}, but for any saved games")
    return kept


def _join(first: Entry, copy: Entry) -> None:
    level = first.valid_level()
    walk, letters = translation(copy.valid_level(), level)
    first.games = [game.spelt_out(level) for game in first.games]
    for game in copy.games:
        moves = game.moves.translate(letters)
        # A reverse game opens with a jump from the player's cell.
        moves = f"[{walk}{moves[1:]}" if moves.startswith("[") else walk + moves
        first.add_games([Game(moves, game.title, game.notes).spelt_out(level)])
