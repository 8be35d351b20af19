"""`score`: how good a model's reply is, by exact distances.

A reply has one answer, which its text alone picks. Only the answer's last position earns anything,
and every move that is not needed to get there costs. What is not proved earns nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from sokoban._limits import Limits
from sokoban.analysis.diagnosis import Outcome, find_loss, prospect
from sokoban.analysis.table import Table, TableTooLargeError
from sokoban.answers.replies import Place, read_reply
from sokoban.errors import IllegalMoveError, check_choice
from sokoban.level import Level, check_level
from sokoban.moves import NOTATIONS, Notation
from sokoban.replay import moves_to_win, play
from sokoban.solver import solve_within

DEFAULT_TIME_LIMIT = 0.3

_WORK_A_SECOND = 1_000_000_000
_TABLE_BYTES = 2 << 20  # Up to here, a table costs about as much as the searches for a few replies.
_LEVELS_KEPT = 128


class Score(NamedTuple):
    """What a reply achieved. A measure is None if it does not apply, or could not be proved.

    Attributes:
        moves: The answer, in LURD with capitals for pushes. It is empty if none was read.
        solved: Whether `check` would call it right.
        outcome: "no-answer", "unreadable", "solved", "illegal" or, for an unfinished game,
            "solvable", "dead" or "unknown".
        first_illegal: The number of the first blocked move, from 1.
        first_fatal: The number of the push after which the level could no longer be solved.
        progress: The share of the level's fewest moves that the last position no longer needs.
        gap: How many moves over the fewest the game takes, if it is finished in the best way.
        fewest_moves: The level's optimum.
        reward: From 0 to 1, which takes a solution with the fewest moves. Only wins are over 0.5.
        found_in: Where the answer is: "tags", "boxed", "json", "label" or "block".
        unreadable: The word at which the answer could not be read.
    """

    moves: str = ""
    solved: bool = False
    outcome: Outcome | Literal["no-answer", "unreadable"] = "no-answer"
    first_illegal: int | None = None
    first_fatal: int | None = None
    progress: float | None = None
    gap: int | None = None
    fewest_moves: int | None = None
    reward: float = 0.0
    found_in: Place | None = None
    unreadable: str | None = None


def score(
    level: Level,
    reply: str | None,
    *,
    notation: Notation = "lurd",
    lenient: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Score:
    """Find the answer in a model's free text, play it and score it. No text raises an error.

    Args:
        reply: None, as a refusal may come, is an empty one.
        notation: What letters mean. Words and arrows are read in either.
        lenient: Play on past blocked moves, which lower the reward, and stop at the win.
        time_limit: Seconds for each search. They are counted as work, so that scores repeat.
    """
    check_level(level)
    check_choice("notation", notation, NOTATIONS)
    if not isinstance(reply, str | None):
        raise TypeError(f"expected a reply as a string, not {type(reply).__name__}")
    oracle = _oracle(level, time_limit)
    answer, found_in, unreadable = read_reply(reply or "", notation)
    if unreadable or not (answer or level.is_solved()):
        lack: Literal["no-answer", "unreadable"] = "unreadable" if unreadable else "no-answer"
        return Score(
            outcome=lack, fewest_moves=oracle.fewest, found_in=found_in, unreadable=unreadable
        )
    position, game, first_illegal = _played(level, answer, lenient)
    moves, numbers = _aligned(answer, game)
    if lenient and (win := moves_to_win(level, game)) is not None:
        answer = answer[: numbers[win - 1]] if win else ""
        position, game, first_illegal = _played(level, answer, lenient)
        moves = moves[: len(answer)]
    outcome, distance = oracle.judge(position)
    losing_move = find_loss(level, game, oracle.prospect)[1] if outcome == "dead" else None

    progress, gap = {"solved": 1.0, "dead": 0.0}.get(outcome), None
    if oracle.fewest is not None and distance is not None:
        progress = max(0.0, 1 - distance / oracle.bound)
        gap = len(game) + distance - oracle.fewest

    outcome = "illegal" if first_illegal and not lenient else outcome
    solved = outcome == "solved"
    efficiency = oracle.bound / max(oracle.bound, len(game) + (distance or 0))
    legality = oracle.bound / (oracle.bound + len(answer) - len(game))
    return Score(
        moves=moves,
        solved=solved,
        outcome=outcome,
        first_illegal=first_illegal,
        first_fatal=losing_move and numbers[losing_move - 1],
        progress=progress,
        gap=gap,
        fewest_moves=oracle.fewest,
        reward=(solved + (progress or 0) * efficiency * legality) / 2,
        found_in=found_in,
    )


def _played(level: Level, answer: str, lenient: bool) -> tuple[Level, str, int | None]:
    """Return the last position, the moves that were made, and the first that was blocked."""
    letters = answer.upper()
    try:
        return *play(level, letters, lenient=False), None
    except IllegalMoveError as error:
        letters = letters if lenient else letters[: error.number - 1]
        return *play(level, letters, lenient=True), error.number


def _aligned(answer: str, game: str) -> tuple[str, Sequence[int]]:
    """Return the answer with the game's capitals, and the number in it of each of the game's moves.

    A blocked move stays blocked until another is made, so the earliest match is the right one.
    """
    if answer.startswith(game.lower()):
        return game + answer[len(game) :], range(1, len(game) + 1)
    letters, numbers, number = list(answer), [], 0
    for move in game:
        numbers.append(number := answer.index(move.lower(), number) + 1)
        letters[number - 1] = move
    return "".join(letters), numbers


class _Oracle:
    """What can be proved about a level's positions, from a table or else by searching.

    Attributes:
        fewest: The moves that the start needs, if that is proved.
        bound: At least 1, and otherwise as many moves as it is proved to need.
    """

    def __init__(self, level: Level, time_limit: float | None) -> None:
        self._limits = Limits(work_limit=Limits(time_limit).time_limit * _WORK_A_SECOND)
        try:
            self._table: Table | None = Table(level, memory_limit=_TABLE_BYTES)
            self.fewest = bound = self._table.distance(level)
        except TableTooLargeError:
            result = solve_within(level, self._limits, optimal="moves")
            self._table, self.fewest, bound = None, result.moves, result.lower_bound
        self.bound = bound or 1

    def judge(self, position: Level) -> tuple[Outcome, int | None]:
        """Return the position's prospect, and its distance where that is of use and is proved."""
        if position.is_solved():
            return "solved", 0
        if self._table:
            distance = self._table.distance(position)
            return "dead" if distance is None else "solvable", distance
        outcome = self.prospect(position)
        if outcome == "solvable" and self.fewest is not None:
            return outcome, solve_within(position, self._limits, optimal="moves").moves
        return outcome, None

    def prospect(self, position: Level) -> Outcome:
        if self._table:
            return "dead" if self._table.is_dead(position) else "solvable"
        return prospect(position, self._limits)


_oracle = lru_cache(_LEVELS_KEPT)(_Oracle)  # Training scores many replies to each level.
