"""Reading a file of answers in any format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice, tee

from sokoban.answers import guess, records
from sokoban.answers.answer import Answer
from sokoban.answers.pairing import pair_by_board, pair_by_line, pair_by_record
from sokoban.errors import FormatError, InputError
from sokoban.formats import source
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import NO_ANSWER
from sokoban.formats.records import csv_rows, json_lines
from sokoban.formats.text import xsb
from sokoban.moves import Notation

FORMATS = ("lines", "replies", "report", "json", "sok")

_HEAD_LINES = 2000  # Real .sok headers have up to a few hundred.
# A .sok wraps its moves at 70 columns, or just after, to keep a run length with its letter.
_MOVE = r"[lurdLURD\d()]"
_FULL_LINE = rf"{_MOVE}{{70,76}}\n"
_WRAPPED = re.compile(
    rf"(?:Solution.*\n|(?={_FULL_LINE}))(?P<moves>(?:{_FULL_LINE})*{_MOVE}{{1,76}})"
)


def read_answers(
    file: str,
    entries: Iterable[Entry],
    *,
    levels_file: str,
    notation: Notation | None = None,
    format: str | None = None,
    reply_field: str | None = None,
    encoding: str = source.DEFAULT_ENCODING,
    legend: str = "",
    is_selection: bool = False,
) -> Iterator[Answer]:
    """Yield the answer to each of `entries`. One that the file leaves out has no games.

    Without a `notation`, lines and replies are in each entry's own, and the other formats in LURD.
    Unless the entries are a selection, an answer that fits none of them is an error. It may come
    last, and then the answers before it do not count.
    """
    hint = ""
    try:
        with closing(source.blocks_of(file)) as blocks:
            head, text = _peek(source.decoded(blocks, encoding))
            opening = records.opening(head, reply_field)
            if format is None:
                format = guess.format_of(head, opening.keys, legend)
                hint = f" (read as {format}: see --answers-format)"
            entries = iter(entries)
            first = list(islice(entries, 2))
            entries, is_one_level = chain(first, entries), len(first) == 1
            lines = source.lines_of(text)
            if found := records.records_in(lines, format, opening, reply_field, is_one_level):
                answers = pair_by_record(entries, found, levels_file, is_selection)
            elif format in ("json", "sok"):
                module = xsb if format == "sok" else csv_rows if opening.layout else json_lines
                boards = module.read(text, Header(), guess.legend_of(head, legend, module.read))
                answers = pair_by_board(entries, _with_games(boards, head), is_selection)
            elif format == "replies":
                answers = pair_by_line(entries, _replies(lines, is_one_level), notation, True)
            else:
                answers = _without_dashes(
                    pair_by_line(entries, _unwrapped(lines) if is_one_level else lines, notation)
                )
            for answer in answers:
                if format == "replies":
                    yield answer._replace(notation=notation or answer.entry.notation, is_reply=True)
                else:
                    yield answer._replace(notation=notation) if notation else answer
    except InputError as error:
        if not error.file:  # Or else the levels were at fault.
            error.file, error.cause = source.display_name(file), error.cause + hint
        raise


def _peek(text: Iterable[str]) -> tuple[list[str], Iterator[str]]:
    """Return the first lines, and the text still whole."""
    text, copy = tee(text)
    return list(islice(source.lines_of(_opening(copy)), _HEAD_LINES)), text


def _opening(text: Iterable[str]) -> Iterator[str]:
    """Yield no more than a line may have, since a log's lines can all be long."""
    length = 0
    for piece in text:
        if (length := length + len(piece)) > source.MAX_LINE_LENGTH:
            return
        yield piece


def _with_games(boards: Iterable[Entry], head: list[str]) -> Iterator[Entry]:
    """Refuse boards whose only moves stand where none are saved: in another field, or in prose."""
    has_games, board = False, None
    for board in boards:
        has_games |= bool(board.games)
        yield board
    if board and not has_games:
        from sokoban.answers.replies import read_reply

        if board.fields and "solution" not in board.fields:
            raise FormatError(json_lines.lacking("solution", board.fields))
        if read_reply("\n".join(head)).moves:
            raise FormatError("has moves, but none is saved as a board's solution")


def _replies(lines: Iterable[str], is_one_level: bool) -> Iterable[str]:
    return ["\n".join(lines)] if is_one_level else (line.replace("\\n", "\n") for line in lines)


def _without_dashes(answers: Iterable[Answer]) -> Iterator[Answer]:
    for answer in answers:
        is_missing = answer.games and answer.games[0].strip() == NO_ANSWER
        yield answer._replace(games=[]) if is_missing else answer


def _unwrapped(lines: Iterable[str]) -> list[str]:
    """Put on one line a solution that was pasted from a .sok."""
    lines = list(lines)
    wrapped = _WRAPPED.fullmatch("\n".join(filter(None, map(str.strip, lines))))
    return [wrapped["moves"]] if wrapped else lines
