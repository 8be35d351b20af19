"""Reading a file of answers in any format, which its first lines tell unless the user does."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from sokoban.answers import records
from sokoban.answers.answer import Answer
from sokoban.answers.pairing import pair_by_board, pair_by_line, pair_by_record
from sokoban.errors import FormatError, InputError
from sokoban.formats import source
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import NO_ANSWER
from sokoban.formats.records import csv_rows, json_lines
from sokoban.formats.records.json_document import BOARD_KEYS
from sokoban.formats.text import xsb
from sokoban.formats.text.lines import COMMENT_START
from sokoban.moves import Notation

FORMATS = ("lines", "replies", "report", "json", "sok")

_Reader = Callable[[Iterable[str], Header, str], Iterator[Entry]]

_HEAD_LINES = 2000  # Real .sok headers have up to a few hundred.
# A tab is no part of one, or a table's row of an index and moves would pass for a run length.
_BARE_ANSWER = re.compile(rf"(?i:[\d()* ]*[lurd][lurd\d()* ]*)|[WASD]+|{NO_ANSWER}")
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
    with source.Source(file) as blocks:
        head, text = _peek(source.decoded(blocks, encoding))
        keys, layout = records.opening(head, reply_field)
        is_guessed, format = not format, format or _format_of(head, keys, legend)
        try:
            entries = iter(entries)
            first = list(islice(entries, 2))
            entries, is_one_level = chain(first, entries), len(first) == 1
            lines = source.lines_of(text)
            objects = records.read_objects(lines, layout)
            by_record = partial(pair_by_record, entries, levels_file, is_selection)
            is_log = not all(map(records.REPLY_KEY.fullmatch, keys)) if is_one_level else keys
            if format == "report":
                answers = by_record(records.read_report(lines))
            elif format == "replies" and (reply_field or is_log):
                field = reply_field or "reply"
                answers = by_record(records.read_replies(objects, field, is_one_level))
            elif format == "json" and keys and ("index" in keys or {*keys}.isdisjoint(BOARD_KEYS)):
                answers = by_record(records.read_solutions(objects))
            elif format in ("json", "sok"):
                module = xsb if format == "sok" else csv_rows if layout else json_lines
                boards = module.read(text, Header(), _legend_of(head, legend, module.read))
                answers = pair_by_board(entries, _with_games(boards, head), is_selection)
            elif format == "replies":
                replies = (line.replace("\\n", "\n") for line in lines)
                texts = ["\n".join(lines)] if is_one_level else replies
                answers = pair_by_line(entries, texts, notation, are_replies=True)
            else:
                lines = _unwrapped(lines) if is_one_level else lines
                answers = map(_without_dash, pair_by_line(entries, lines, notation))
            for answer in answers:
                if format == "replies":
                    yield answer._replace(notation=notation or answer.entry.notation, is_reply=True)
                else:
                    yield answer._replace(notation=notation) if notation else answer
        except InputError as error:
            if is_guessed and not error.file:  # Or else the levels were at fault.
                error.cause += f" (read as {format}: see --answers-format)"
            raise


def _peek(text: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """Return the first lines, and the text still whole. A log's lines can all be long."""
    start, count = "", 0
    for piece in text:
        start, count = start + piece, count + piece.count("\n")
        if count >= _HEAD_LINES or len(start) >= source.MAX_LINE_LENGTH:
            break
    return start[: source.MAX_LINE_LENGTH].split("\n")[:_HEAD_LINES], chain([start], text)


def _format_of(head: list[str], keys: Collection[str], legend: str) -> str:
    """Return the format that a file's first lines show. `keys` are its first record's.

    A model's bare answers may have anything on a line, even JSON or a board. So only what stands
    above the first bare answer is evidence, and there no single line is: it may be junk.
    """
    lines, legend = [line.strip() for line in head], _legend_of(head, legend, xsb.read)
    answers = (place for place, line in enumerate(lines) if _BARE_ANSWER.fullmatch(line))
    if (first := next(answers, None)) is not None:
        board = _first_board(head[: next(answers, None)], legend, xsb.read)
        if board is None or board > first + 1:  # A title may spell moves.
            return "lines"
        is_one_line = head[board].count("|") > 1
        return "lines" if is_one_line and not head[first - 1].startswith("Solution") else "sok"
    if records.is_report(lines):
        return "report"
    if keys:
        return "replies" if any(map(records.LOG_KEY.fullmatch, keys)) else "json"
    is_sok = COMMENT_START in lines[:5] or _first_board(head, legend, xsb.read) is not None
    return "sok" if is_sok else "lines"


def _legend_of(head: list[str], levels_legend: str, read: _Reader) -> str:
    """The boards may be in the levels' legend, or in XSB as `solve` writes them."""
    is_shared = levels_legend and _first_board(head, levels_legend, read) is not None
    return levels_legend if is_shared else ""


def _first_board(head: list[str], legend: str, read: _Reader) -> int | None:
    """Return the place among the lines of the first valid board."""
    with suppress(FormatError):
        for entry in read(["\n".join(head)], Header(), legend):
            if entry.level:
                return entry.line - 1
    return None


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


def _without_dash(answer: Answer) -> Answer:
    is_missing = answer.games and answer.games[0].strip() == NO_ANSWER
    return answer._replace(games=[]) if is_missing else answer


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Put on one line a solution that was pasted from a .sok."""
    lines = list(lines)
    wrapped = _WRAPPED.fullmatch("\n".join(filter(None, map(str.strip, lines))))
    return iter([wrapped["moves"]] if wrapped else lines)
