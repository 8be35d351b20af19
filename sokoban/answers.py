"""Reading answers, and pairing each with its level.

Answers are one line a level, or anything that `sokoban solve` writes. The levels are streamed, and
so are bare lines. The other kinds may come in any order, so their moves are gathered first.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from sokoban.errors import FormatError, IllegalMoveError, InputError, SokobanError
from sokoban.formats import answer_kinds, answer_records, json_lines, source, xsb
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import NO_ANSWER
from sokoban.level import Level
from sokoban.moves import cost
from sokoban.replay import replay

if TYPE_CHECKING:
    from sokoban.moves import Measure, Notation

_BOARD_READERS = {"sok": xsb.read, "boards": json_lines.read}


class UnsolvedError(SokobanError):
    """An answer that is missing, or that ends before the level is solved."""


class Answer(NamedTuple):
    """What was offered for a level: no game, one, or the several that a .sok may save."""

    entry: Entry
    games: Sequence[str]
    notation: Notation = "lurd"

    def solution(self, *, lenient: bool = False, objective: Measure = "moves") -> str:
        """Return the best game that solves the level, in LURD with capitals for pushes.

        If none does, raise the first game's fault: `FormatError`, `IllegalMoveError` or
        `UnsolvedError`. An invalid level raises its own error.
        """
        level = self.entry.valid_level()
        solutions: list[str] = []
        faults: list[SokobanError] = []
        for game in self.games:
            try:
                solutions.append(_solution(level, game, self.notation, lenient))
            except (FormatError, IllegalMoveError, UnsolvedError) as fault:
                faults.append(fault)
        if not solutions:
            raise faults[0] if faults else UnsolvedError("no answer")
        return min(solutions, key=lambda moves: cost(moves, objective))


def _solution(level: Level, game: str, notation: Notation, lenient: bool) -> str:
    final, moves = replay(level, game, notation=notation, lenient=lenient)
    if loose := final.tiles.count("$"):
        raise UnsolvedError(f"ends with {loose} {'box' if loose == 1 else 'boxes'} off target")
    return moves


def saved_answer(entry: Entry) -> Answer:
    """Return the games saved with a level. No file saves the empty game of a solved one."""
    return Answer(entry, entry.solutions or ([""] if _starts_solved(entry) else []))


def _starts_solved(entry: Entry) -> bool:
    return entry.level is not None and entry.level.is_solved()


def read_answers(
    file: str,
    entries: Iterable[Entry],
    *,
    levels_file: str,
    notation: Notation,
    encoding: str = source.DEFAULT_ENCODING,
    is_selection: bool = False,
) -> Iterator[Answer]:
    """Yield the answer to each of `entries`. One that the file leaves out has no games.

    Bare lines are in `notation`, and what `solve` wrote is in LURD. Unless the entries are a
    selection, an answer that fits none of them is an error.
    """
    try:
        with closing(source.blocks_of(file)) as blocks:
            kind, text = answer_kinds.recognise(source.decoded(blocks, encoding))
            if kind == "lines":
                answers = pair_by_line(entries, source.lines_of(text), notation)
                yield from map(_without_dash, answers)
            elif kind in _BOARD_READERS:
                boards = _BOARD_READERS[kind](text, Header())
                yield from _pair_by_board(entries, boards, is_selection)
            else:
                records = answer_records.read(source.lines_of(text), is_json=kind == "records")
                yield from _pair_by_index(entries, _games_for(levels_file, records), is_selection)
    except InputError as error:
        error.file = error.file or source.display_name(file)  # unless the levels were at fault
        raise


def _without_dash(answer: Answer) -> Answer:
    return answer._replace(games=[]) if answer.games[0].strip() == NO_ANSWER else answer


def pair_by_line(
    entries: Iterable[Entry], lines: Iterable[str], notation: Notation
) -> Iterator[Answer]:
    """Give each level its line. An empty line is an answer of no moves.

    Editors add and drop empty lines at the end of a file, so there they do not have to match.
    """
    entries, lines = iter(entries), iter(lines)
    wanted = found = 0
    for wanted, entry in enumerate(entries, 1):
        if (line := next(lines, None)) is not None:
            found += 1
        elif not _starts_solved(entry):
            total = wanted + sum(1 for _ in entries)
            raise FormatError(f"expected a line a level, {total} in all, but found {found}")
        yield Answer(entry, [line or ""], notation)
    for number, line in enumerate(lines, wanted + 1):
        if line.strip():
            cause = f"expected a line a level, {wanted} in all, but found more"
            raise FormatError(cause, line=number)


def _games_for(levels_file: str, records: Iterable[answer_records.Record]) -> dict[int, list[str]]:
    """Return the games for each position of this file. One run may have solved several files."""
    by_file: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for file, position, games in records:
        by_file[file].setdefault(position, []).extend(games)
    ours, *aliases = (by_file[name] for name in _names_of(levels_file, by_file))
    for alias in aliases:
        for position, more in alias.items():
            ours.setdefault(position, []).extend(more)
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


def _pair_by_index(
    entries: Iterable[Entry], games: dict[int, list[str]], is_selection: bool
) -> Iterator[Answer]:
    last = 0
    for entry in entries:
        last = entry.index
        yield Answer(entry, games.pop(last, []))
    if games and not is_selection:
        raise InputError(f"answers level {min(games)}, but the last is {last}")


def _pair_by_board(
    entries: Iterable[Entry], boards: Iterable[Entry], is_selection: bool
) -> Iterator[Answer]:
    games: dict[Level | None, list[str]] = {}
    strays: dict[Level | None, InputError | int] = {}  # Each unclaimed board's fault, or its line.
    for board in boards:
        games.setdefault(board.level, []).extend(saved_answer(board).games)
        strays.setdefault(board.level, board.error or board.line)
    has_gaps = False
    for entry in entries:
        has_gaps |= entry.level not in games
        strays.pop(entry.level, None)
        yield Answer(entry, games.get(entry.level, []))
    # With every level covered, another board is another file's. Otherwise it may be a changed one.
    if has_gaps and strays and not is_selection:
        stray = next(iter(strays.values()))
        if isinstance(stray, InputError):
            raise stray
        raise InputError("this board is not among the levels", line=stray)
