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
from sokoban.formats import csv_records, json_document, json_lines, source, xsb
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import NO_ANSWER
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
            keys, layout = records.opening(head, reply_field)
            if format is None:
                format = guess.format_of(head, keys, guess.legend_of(head, legend, xsb.read))
                hint = f" (read as {format}: see --answers-format)"
            entries = iter(entries)
            first = list(islice(entries, 2))
            entries, is_one_level = chain(first, entries), len(first) == 1
            lines: Iterable[str] = source.lines_of(text)
            objects = records.objects_in(lines, layout)
            # One level's reply may itself be JSON.
            is_log = reply_field or (records.is_log(keys) if is_one_level else keys)
            found = None
            if format == "report":
                found = records.read_report(lines)
            elif format == "replies" and is_log:
                found = records.read_replies(objects, reply_field or "reply", is_one_level)
            elif format == "json" and keys and not _go_by_board(keys):
                found = records.read_solutions(objects)

            if found:
                answers = pair_by_record(entries, found, levels_file, is_selection)
            elif format in ("json", "sok"):
                read = (
                    xsb.read if format == "sok" else csv_records.read if layout else json_lines.read
                )
                boards = read(text, Header(), guess.legend_of(head, legend, read))
                answers = pair_by_board(entries, _with_games(boards, head), is_selection)
            elif format == "replies":
                answers = pair_by_line(entries, _replies(lines, is_one_level), notation)
            else:
                lines = _unwrapped(list(lines)) if is_one_level else lines
                answers = map(_without_dash, pair_by_line(entries, lines, notation))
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
    return list(islice(source.lines_of(copy), _HEAD_LINES)), text


def _go_by_board(keys: records.Fields) -> bool:
    return "index" not in keys and not keys.keys().isdisjoint(json_document.BOARD_KEYS)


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


def _without_dash(answer: Answer) -> Answer:
    is_missing = answer.games and answer.games[0].strip() == NO_ANSWER
    return answer._replace(games=[]) if is_missing else answer


def _unwrapped(lines: list[str]) -> list[str]:
    """Put on one line a solution that was pasted from a .sok."""
    wrapped = _WRAPPED.fullmatch("\n".join(filter(None, map(str.strip, lines))))
    return [wrapped["moves"]] if wrapped else lines
