"""`score`: how good a model's reply is, by exact distances.

A reply has one answer, which its text alone picks. Only the answer's last position earns anything,
and every move that is not needed to get there costs. What is not proved earns nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sokoban.analysis.diagnosis import Outcome, find_loss
from sokoban.analysis.oracle import TIME_LIMIT, UNKNOWN, Oracle, counted_limits
from sokoban.analysis.table import DEAD
from sokoban.answers.replies import Place, Reading, read_reply
from sokoban.level import Level, check_level
from sokoban.moves import Notation
from sokoban.replay import moves_to_win, play


class Score(NamedTuple):
    """What a reply achieved. A measure is None if it does not apply, or could not be proved.

    Attributes:
        moves: The answer, in LURD with capitals for pushes. It is empty if none was read.
        solved: Whether `check` would call it right.
        outcome: "no-answer", "unreadable", "solved", "illegal" or, for an unfinished game,
            "solvable", "dead" or "unknown".
        first_illegal: The number of the first blocked move, from 1.
        first_fatal: The number of the push after which the level could no longer be solved.
        progress: The share of the level's fewest moves that the last position provably saves.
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
    time_limit: float | None = TIME_LIMIT,
) -> Score:
    """Find the answer in a model's free text, play it and score it. No text raises an error.

    Args:
        reply: None, as a refusal may come, is an empty one.
        notation: What letters mean. Words and arrows are read in either.
        lenient: Play on past blocked moves, which lower the reward, and stop at the win.
        time_limit: Seconds for each proof of a distance, counted as work so that scores repeat.
    """
    check_level(level)
    return score_reading(level, read_reply(reply, notation), lenient, time_limit)


def score_reading(level: Level, reading: Reading, lenient: bool, time_limit: float | None) -> Score:
    oracle = Oracle(level, counted_limits(time_limit))
    start = oracle.label(level.tiles.encode())[0]
    fewest = start if start >= 0 else None
    answer, found_in, unreadable = reading
    if unreadable or not (answer or level.is_solved()):
        lack = Score(outcome="unreadable", unreadable=unreadable) if unreadable else Score()
        return lack._replace(fewest_moves=fewest, found_in=found_in)

    position, game, blocked = play(level, answer.upper(), lenient=lenient)
    moves, numbers = _aligned(answer, game)
    if lenient and (win := moves_to_win(level, game)) is not None:
        moves = moves[: numbers[win - 1] if win else 0]
        position, game, blocked = play(level, moves.upper(), lenient=True)
    first_illegal = blocked.number if blocked else None
    distance = oracle.label(position.tiles.encode())[0]
    outcome: Outcome = "dead" if distance == DEAD else "solvable" if distance else "solved"
    outcome = oracle.solvability(position) if distance == UNKNOWN else outcome
    outcome = "illegal" if first_illegal and not lenient else outcome

    first_fatal, progress, gap, reward = None, None, None, 0.0
    if distance == DEAD:
        losing_move = find_loss(level, game, oracle)[1]
        first_fatal, progress = losing_move and numbers[losing_move - 1], 0.0
    elif distance != UNKNOWN:
        # Where the fewest moves are not proved, a lower bound makes each measure err low.
        bound = (oracle.best(level).lower_bound if fewest is None else fewest) or 1
        progress = max(0.0, 1 - distance / bound)
        gap = None if fewest is None else len(game) + distance - fewest
        efficiency = bound / max(bound, len(game) + distance)
        legality = bound / (bound + len(moves) - len(game))
        reward = ((outcome == "solved") + progress * efficiency * legality) / 2
    measures = first_illegal, first_fatal, progress, gap, fewest, reward
    return Score(moves, outcome == "solved", outcome, *measures, found_in)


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
