"""Giving each level its answer: by order, by number or by board.

The levels are streamed, and so are answers in order. The others are gathered first.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from sokoban.answers.answer import Answer, solutions_among, starts_solved
from sokoban.answers.records import Record
from sokoban.errors import FormatError, InputError
from sokoban.formats.entry import Entry, Game
from sokoban.formats.judge import NO_ANSWER
from sokoban.formats.outside import walled_up
from sokoban.level import Level
from sokoban.moves import Notation, parse


def pair_by_line(
    entries: Iterable[Entry], lines: Iterable[str], notation: Notation | None = None
) -> Iterator[Answer]:
    """Give each level its line, in `notation` or its own. Those past the last have no answer.

    An extra line raises `FormatError` at the end, and then no answer counts, since any may be
    another level's. Editors add and drop empty lines at the end of a file, so those are not extra.
    """
    lines = iter(lines)
    wanted = found = 0
    absence = ""
    stray = None  # The first line that cannot be its level's answer.
    answer = None
    for wanted, entry in enumerate(entries, 1):
        if (line := next(lines, None)) is not None:
            found, answer = wanted, Answer(entry, [line], notation or entry.notation)
            if not (stray or _may_be_answer(line, answer)):
                stray = wanted, line
            yield answer
        elif starts_solved(entry) and not absence:
            yield Answer(entry, [""])
        else:
            absence = f"no answer: the file {f'ends at line {found}' if found else 'is empty'}"
            yield Answer(entry, (), absence=absence)
    for number, line in enumerate(lines, wanted + 1):
        # If this is the last level's answer, the extra line is further up.
        is_pushed_down = answer and _may_be_answer(line, answer)
        if stray and is_pushed_down and (line.strip() or (answer and answer.games[0].strip())):
            raise _extra_line(*stray, wanted)
        if line.strip():
            raise _extra_line(number, line, wanted)


def _may_be_answer(line: str, answer: Answer) -> bool:
    if not (text := line.strip()):
        return starts_solved(answer.entry)
    try:
        return text == NO_ANSWER or bool(parse(text, answer.notation))
    except FormatError:
        return False


def _extra_line(number: int, text: str, levels: int) -> FormatError:
    extra = "a banner or prompt above the answers" if number == 1 else "an extra line"
    cause = f"{extra}, {text[:60]!r}: expected a line a level, {levels:,} in all"
    return FormatError(cause, line=number)


def pair_by_index(
    entries: Iterable[Entry], records: Iterable[Record], levels_file: str, is_selection: bool
) -> Iterator[Answer]:
    games = _games_for(levels_file, records)
    last = 0
    for entry in entries:
        last = entry.index
        yield Answer(entry, games.pop(last, []))
    if games and not is_selection:
        raise InputError(f"answers level {min(games)}, but the last is {last}")


def _games_for(levels_file: str, records: Iterable[Record]) -> dict[int, list[str]]:
    """Return the games of this file by level number. One run may have solved several files."""
    by_file: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for file, number, games in records:
        by_file[file].setdefault(number, []).extend(games)
    ours, *aliases = (by_file[name] for name in _names_of(levels_file, by_file))
    for alias in aliases:
        for number, more in alias.items():
            ours.setdefault(number, []).extend(more)
    return ours


def _names_of(levels_file: str, names: Collection[str]) -> Collection[str]:
    if len(names) == 1:
        return names
    with suppress(ValueError):  # a name that no file could have
        for key in os.path.realpath, os.path.basename:
            ours = [name for name in names if key(name) == key(levels_file)]
            if len(set(map(os.path.realpath, ours))) == 1:
                return ours
    raise InputError(f"answers {len(names)} files, and does not tell which is {levels_file}")


def pair_by_board(
    entries: Iterable[Entry], boards: Iterable[Entry], is_selection: bool
) -> Iterator[Answer]:
    games: dict[Level | None, dict[Game, None]] = {}  # A board that recurs has each game once.
    strays: dict[Level | None, InputError | int] = {}  # Each unclaimed board's fault, or its line.
    for board in boards:
        games.setdefault(board.level, {}).update(dict.fromkeys(board.games))
        strays.setdefault(board.level, board.error or board.line)
    has_gaps = False
    by_inside: dict[tuple[str, int], Level] = {}
    for entry in entries:
        level = entry.level
        if level and level not in games:
            by_inside = by_inside or {_inside(board): board for board in games if board}
            level = by_inside.get(_inside(level), level)
        strays.pop(level, None)
        if (saved := games.get(level)) is None:
            has_gaps = True
            yield Answer(entry, ())
        else:
            yield Answer(entry, solutions_among(saved, entry), saved=saved)
    # With every level covered, another board is another file's. Otherwise it may be a changed one.
    if has_gaps and strays and not is_selection:
        stray = next(iter(strays.values()))
        if isinstance(stray, InputError):
            raise stray
        raise InputError("this board is not among the levels", line=stray)


def _inside(level: Level) -> tuple[str, int]:
    """Return what a board shares with its copy in the judge's format."""
    return walled_up(level.tiles, level.width), level.width
