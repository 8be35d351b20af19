"""Giving each level its answer: by order, by number or by board.

The levels are streamed, and so are answers in order. The others are gathered first.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from sokoban.answers.answer import Answer, solutions_among, starts_solved
from sokoban.answers.records import Record
from sokoban.errors import FormatError, InputError
from sokoban.formats.entry import Entry, Game
from sokoban.formats.judge import NO_ANSWER
from sokoban.level import Level, walled_up
from sokoban.moves import Notation, parse


def pair_by_line(
    entries: Iterable[Entry],
    lines: Iterable[str],
    notation: Notation | None = None,
    are_replies: bool = False,
) -> Iterator[Answer]:
    """Give each level its line, in `notation` or its own. Those past the last have no answer.

    An extra line raises `FormatError` at the end, and then no answer counts, since any may be
    another level's. Editors add and drop empty lines at the end of a file, so those are not extra.
    """
    lines = iter(lines)
    wanted = found = 0
    absence = ""
    extra = None  # The first line that cannot be its level's answer.
    answer, has_answer = None, False
    for wanted, entry in enumerate(entries, 1):
        if (line := next(lines, None)) is not None:
            found, answer = wanted, Answer(entry, [line], notation or entry.notation, are_replies)
            if _may_be_answer(line, answer):
                has_answer = True
            elif not extra:
                extra = wanted, line
            yield answer
        elif starts_solved(entry) and not absence:
            yield Answer(entry, [""])
        else:
            absence = f"no answer: the file {f'ends at line {found}' if found else 'is empty'}"
            yield Answer(entry, (), absence=absence)
    for number, line in enumerate(lines, wanted + 1):
        # If this is the last level's answer, the extra line is further up.
        is_pushed_down = answer and _may_be_answer(line, answer)
        if extra and is_pushed_down and (line.strip() or (answer and answer.games[0].strip())):
            raise _extra_line(*extra, wanted)
        if line.strip() and extra and not has_answer:
            raise FormatError(f"expected a line of moves, found {extra[1][:60]!r}", line=1)
        if line.strip():
            raise _extra_line(number, line, wanted)


def _may_be_answer(line: str, answer: Answer) -> bool:
    if not (text := line.strip()):
        return starts_solved(answer.entry)
    try:
        return answer.is_reply or text == NO_ANSWER or bool(parse(text, answer.notation))
    except FormatError:
        return False


def _extra_line(number: int, text: str, levels: int) -> FormatError:
    extra = "a banner or prompt above the answers" if number == 1 else "an extra line"
    cause = f"{extra}, {text[:60]!r}: expected a line a level, {levels:,} in all"
    return FormatError(cause, line=number)


def pair_by_record(
    entries: Iterable[Entry], levels_file: str, is_selection: bool, records: Iterator[Record]
) -> Iterator[Answer]:
    """Records go by their numbers or, if they have none, by their order."""
    head = list(islice(records, 1))
    records = chain(head, records)
    if head and head[0].number is None:
        for entry in entries:
            found = next(records, None)
            yield Answer(entry, found.games if found else ())
        if extra := next(records, None):
            cause = 'more records than levels: give each an "index", the number of its level'
            raise FormatError(cause, line=extra.line)
        return
    by_number: dict[int, list[Record]] = defaultdict(list)
    for record in _of_file(levels_file, list(records)):
        by_number[record.number or 0].append(record)
    last = 0
    for entry in entries:
        own = by_number.pop(last := entry.index, [])
        for record in own:
            _check_board(record, entry)
        yield Answer(entry, [game for record in own for game in record.games])
    if by_number and not is_selection:
        raise InputError(f"answers level {min(by_number)}, but the last is {last}")


def _check_board(record: Record, entry: Entry) -> None:
    """A board's copy in the judge's format has another checksum, but the same solutions."""
    is_changed = entry.level and record.checksum and record.checksum != entry.checksum
    if is_changed and record.games and not isinstance(Answer(entry, record.games).outcome(), str):
        cause = f"this result is for another board than level {entry.index}"
        raise InputError(cause, line=record.line)


def _of_file(levels_file: str, records: list[Record]) -> list[Record]:
    """Return the records of this file. One run may have solved several."""
    if len(names := {record.file for record in records}) <= 1:
        return records
    with suppress(ValueError):  # a name that no file could have
        for key in os.path.realpath, os.path.basename:
            ours = {name for name in names if key(name) == key(levels_file)}
            if len(set(map(os.path.realpath, ours))) == 1:
                return [record for record in records if record.file in ours]
    raise InputError(f"answers {len(names)} files, and does not tell which is {levels_file}")


def pair_by_board(
    entries: Iterable[Entry], boards: Iterable[Entry], is_selection: bool
) -> Iterator[Answer]:
    games: dict[Level | None, dict[Game, None]] = {}  # A board that recurs has each game once.
    unclaimed: dict[Level | None, InputError | int] = {}  # Each one's fault, or its line.
    for board in boards:
        games.setdefault(board.level, {}).update(dict.fromkeys(board.games))
        unclaimed.setdefault(board.level, board.error or board.line)
    has_gaps = False
    by_inside: dict[tuple[str, int], Level] = {}
    for entry in entries:
        level = entry.level
        if level and level not in games:
            by_inside = by_inside or {_inside(board): board for board in games if board}
            level = by_inside.get(_inside(level), level)
        unclaimed.pop(level, None)
        if (saved := games.get(level)) is None:
            has_gaps = True
            yield Answer(entry, ())
        else:
            yield Answer(entry, solutions_among(saved, entry), saved=saved)
    # With every level covered, another board is another file's. Otherwise it may be a changed one.
    if has_gaps and unclaimed and not is_selection:
        if isinstance(extra := next(iter(unclaimed.values())), InputError):
            raise extra
        raise InputError("this board is not among the levels", line=extra)


def _inside(level: Level) -> tuple[str, int]:
    """Return what a board shares with its copy in the judge's format."""
    return walled_up(level.tiles, level.width), level.width
