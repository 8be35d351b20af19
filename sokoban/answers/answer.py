"""An answer to one level, and whether it is right."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sokoban.errors import FormatError, IllegalMoveError, SokobanError, counted
from sokoban.formats.entry import Entry, Game
from sokoban.level import Level
from sokoban.moves import Measure, Notation, cost, parse
from sokoban.replay import moves_to_win, play


class NoAnswerError(SokobanError):
    """An answer that is missing, or that has no move where the level needs some."""


class WrongAnswerError(SokobanError):
    """An answer that does not end in a win.

    Attributes:
        moves: Its legal moves in LURD, or None if a search of them would explain nothing.
        is_illegal: Whether another follows them.
    """

    def __init__(self, cause: object, moves: str | None) -> None:
        super().__init__(str(cause))
        self.moves = moves
        self.is_illegal = isinstance(cause, IllegalMoveError)


class Answer(NamedTuple):
    """What was offered for a level: no game, one, or the several that a .sok or a log may hold.

    If `is_reply`, a game is free text with the moves somewhere in it. `saved` has every game that
    a file of answers keeps with the level's board, snapshots and reverse games included.
    `absence` is the fault of having no game.
    """

    entry: Entry
    games: Sequence[str]
    notation: Notation = "lurd"
    is_reply: bool = False
    saved: Collection[Game] = ()
    absence: str = "no answer"

    def outcome(self, lenient: bool = False, objective: Measure = "moves") -> str | SokobanError:
        """Return the best game that solves the level, in LURD with capitals for pushes.

        If none does, return the first game's fault: a `FormatError`, `NoAnswerError` or
        `WrongAnswerError`. An invalid level gives its own error.
        """
        level = self.entry.level
        if level is None or not self.games:
            return self.entry.error or NoAnswerError(self.absence)
        if len(self.games) == 1:
            return self._outcome(level, self.games[0], lenient)
        outcomes = [self._outcome(level, game, lenient) for game in self.games]
        solutions = [moves for moves in outcomes if isinstance(moves, str)]
        return min(solutions, key=lambda moves: cost(moves, objective), default=outcomes[0])

    def solution(self) -> str:
        """Return the `outcome`, or raise it if it is a fault."""
        if isinstance(outcome := self.outcome(), str):
            return outcome
        raise outcome

    def _outcome(self, level: Level, game: str, lenient: bool) -> str | SokobanError:
        if self.is_reply:
            from sokoban.answers.replies import read_reply  # Its patterns are slow to compile.

            moves, _, unreadable = read_reply(game, self.notation)
            if unreadable is not None:
                return WrongAnswerError(f"the answer cannot be read at {unreadable!r}", None)
        else:
            try:
                moves = parse(game, self.notation)
            except FormatError as fault:
                return fault.with_traceback(None)
        return _played(level, moves.upper(), lenient)


def _played(level: Level, moves: str, lenient: bool) -> str | SokobanError:
    """A lenient game ends at its win. In a strict one, the last position decides."""
    final, made, blocked = play(level, moves, lenient=lenient)
    cause: object = None if lenient else blocked
    if final.is_solved() and not (cause or lenient):
        return made
    if (win := moves_to_win(level, made)) is not None and lenient:
        return made[:win]
    if not moves:
        return NoAnswerError("no answer")
    cause = cause or f"ends with {counted(final.tiles.count('$'), 'box')} off target"
    if win:
        return WrongAnswerError(f"{cause}, though move {win} had solved it", None)
    return WrongAnswerError(cause, made)


def saved_answer(entry: Entry) -> Answer:
    """Return the solutions saved with a level."""
    return Answer(entry, solutions_among(entry.games, entry))


def solutions_among(games: Collection[Game], entry: Entry) -> list[str]:
    """No file need save the empty game of a level that starts solved."""
    solutions = [game.moves for game in games if game.is_solution(entry.level)]
    return solutions or ([""] if starts_solved(entry) else [])


def starts_solved(entry: Entry) -> bool:
    return entry.level is not None and entry.level.is_solved()
