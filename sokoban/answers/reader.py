"""Reading a file of answers in any format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice, tee
from typing import TYPE_CHECKING

from sokoban.answers import guess, records
from sokoban.answers.answer import Answer
from sokoban.answers.pairing import pair_by_board, pair_by_index, pair_by_line
from sokoban.errors import FormatError, InputError
from sokoban.formats import json_document, json_lines, source, xsb
from sokoban.formats.entry import Entry, Header
from sokoban.formats.judge import NO_ANSWER

if TYPE_CHECKING:
    from sokoban.moves import Notation

FORMATS = ("lines", "replies", "report", "json", "sok")

_HEAD_LINES = 2000  # Real .sok headers have up to a few hundred.
# A .sok wraps its moves at 70 columns, or just after, to keep a run length with its letter.
_MOVE = r"[lurdLURD\d()]"
_WRAPPED = re.compile(rf"(?:Solution.*\n|{_MOVE}{{70,76}}\n)(?:{_MOVE}{{70,76}}\n)*{_MOVE}{{1,76}}")


def read_answers(
    file: str,
    entries: Iterable[Entry],
    *,
    levels_file: str,
    notation: Notation,
    format: str | None = None,
    encoding: str = source.DEFAULT_ENCODING,
    is_selection: bool = False,
) -> Iterator[Answer]:
    """Yield the answer to each of `entries`. One that the file leaves out has no games.

    Lines and replies are in `notation`, and the other formats in LURD. Unless the entries are a
    selection, an answer that fits none of them is an error.
    """
    name = source.display_name(file)
    try:
        with closing(source.blocks_of(file)) as blocks:
            text = source.decoded(blocks, encoding)
            reader = _Reader(text, entries, levels_file, notation, is_selection)
            yield from reader.answers(format)
    except InputError as error:
        error.file = error.file or name  # unless the levels were at fault
        raise


class _Reader:
    """A file of answers and its levels, with a look at the start of each."""

    def __init__(
        self,
        text: Iterable[str],
        entries: Iterable[Entry],
        levels_file: str,
        notation: Notation,
        is_selection: bool,
    ) -> None:
        self._text, copy = tee(text)
        self._head = list(islice(source.lines_of(copy), _HEAD_LINES))
        self._lines = source.lines_of(self._text)
        entries = iter(entries)
        first = list(islice(entries, 2))
        self._entries = chain(first, entries)
        self._is_one_level = len(first) == 1
        self._levels_file = levels_file
        self._notation = notation
        self._is_selection = is_selection

    def answers(self, format: str | None) -> Iterator[Answer]:
        chosen = format or guess.format_of(self._head)
        try:
            match chosen:
                case "lines":
                    yield from self._bare_answers()
                case "replies":
                    for answer in self._replies():
                        yield Answer(answer.entry, answer.games, self._notation, is_reply=True)
                case "report":
                    yield from self._by_index(records.read_report(self._lines))
                case "json":
                    yield from self._json_answers()
                case _:
                    boards = xsb.read(self._text, Header())
                    yield from self._by_board(boards if format else self._with_games(boards))
        except InputError as error:
            if not format and not error.file:
                error.cause += f" (read as {chosen}: see --answers-format)"
            raise

    def _bare_answers(self) -> Iterator[Answer]:
        lines = self._lines
        if self._is_one_level:
            whole = self._whole()
            lines = iter(whole.split("\n")[:-1])
            if _WRAPPED.fullmatch(text := re.sub(r"\n\s*", "\n", whole).strip()):
                lines = iter([text.partition("\n")[2] if text.startswith("S") else text])
        for answer in pair_by_line(self._entries, lines, self._notation):
            yield answer._replace(games=[]) if answer.games[0].strip() == NO_ANSWER else answer

    def _replies(self) -> Iterator[Answer]:
        keys = records.first_keys(self._head)
        if "reply" not in keys:
            replies = [self._whole()] if self._is_one_level else self._lines
        elif "index" in keys:
            return self._by_index(records.read_json(self._lines, "reply"))
        else:
            replies = records.read_replies(self._lines)
        return pair_by_line(self._entries, replies, self._notation)

    def _json_answers(self) -> Iterator[Answer]:
        keys = records.first_keys(self._head)
        if "index" in keys or ("solution" in keys and keys.isdisjoint(json_document.BOARD_KEYS)):
            return self._by_index(records.read_json(self._lines, "solution"))
        return self._by_board(json_lines.read(self._text, Header()))

    def _with_games(self, boards: Iterable[Entry]) -> Iterator[Entry]:
        """Refuse boards whose only moves stand where a .sok has none, as in a solver's report."""
        has_games = False
        for board in boards:
            has_games |= bool(board.games)
            yield board
        if not has_games:
            from sokoban.answers.replies import moves_in

            if moves_in("\n".join(self._head)):
                raise FormatError("has moves, but none is saved as a board's solution")

    def _by_index(self, found: Iterable[records.Record]) -> Iterator[Answer]:
        return pair_by_index(self._entries, found, self._levels_file, self._is_selection)

    def _by_board(self, boards: Iterable[Entry]) -> Iterator[Answer]:
        return pair_by_board(self._entries, boards, self._is_selection)

    def _whole(self) -> str:
        return "".join(source.chunks_of(self._text))
