"""The next push of a game, chosen so that following the hints ends it.

A small level's table gives a push that is one nearer to solved. A larger level is searched, and
a fresh search after every push could undo the push before. So hints keep to a plan: the solution
of an earlier position of the game, a checkpoint, if the game has followed it since.

After n pushes, the checkpoints are n with ever more of its low bits cleared: 0, 8, 12 and 13
after 13. A plan is dropped only with its checkpoint, for one that lasts at least twice as long.
Sooner or later, then, a checkpoint outlasts its plan, and the level is solved.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sokoban._core import shortened
from sokoban._limits import Limits
from sokoban._path import full_walk, list_pushes, numbered_pushes
from sokoban._search.config import CONFIG
from sokoban.analysis.diagnosis import explain_loss
from sokoban.analysis.oracle import TABLE_LIMIT, USUAL_LIMITS, Oracle
from sokoban.level import Cell, Level, check_level
from sokoban.moves import DIRECTIONS, Notation
from sokoban.replay import replay
from sokoban.result import Result

DEFAULT_TIME_LIMIT = 10

_QUICK_WORK = 20_000_000  # The work that shows most dead positions to be so.


class Hint(NamedTuple):
    """The next push of a game, or why there is none.

    Attributes:
        status: "solvable", "solved", "dead" (a proof), "time-limit" or "memory-limit".
        moves: The walk to the box and the push, in LURD. Empty unless solvable.
        box: The cell of the box to push.
        direction: "left", "up", "right" or "down".
        pushes_left: The pushes of a solution that starts with this one.
        is_fewest: Whether no solution has fewer.
        reason: Why a dead game is dead, in words.
        dead_after: The fewest moves after which it was proved dead: 0 for an unsolvable level.
        losing_move: The same number, if the game is proved to have been solvable until that move.
        stuck: Boxes that could not all reach targets even if the others were gone.
    """

    status: Literal["solvable", "solved", "dead", "time-limit", "memory-limit"]
    moves: str = ""
    box: Cell | None = None
    direction: str | None = None
    pushes_left: int | None = None
    is_fewest: bool = False
    reason: str | None = None
    dead_after: int | None = None
    losing_move: int | None = None
    stuck: tuple[Cell, ...] = ()


def hint(
    level: Level,
    moves: str = "",
    *,
    notation: Notation = "lurd",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: int | None = None,
    solutions: Iterable[str] = (),
) -> Hint:
    """Return the next push after `moves` or, if the game is dead, what lost it.

    Give the level's start and the whole game: then following the hints always reaches the end.
    A blocked move raises `IllegalMoveError`. The limits are in seconds and in bytes.
    `solutions` are known ones in LURD, to follow where a search finds nothing better.
    """
    check_level(level)
    limits = Limits(time_limit, memory_limit)
    position, game = replay(level, moves, notation=notation)
    if position.is_solved():
        return Hint("solved", pushes_left=0, is_fewest=True)
    oracle = Oracle(level, limits, min(limits.memory, TABLE_LIMIT), measure="pushes")
    oracle.learn(solutions)
    result = _continuation(oracle, level, game, position)
    if result.status == "unsolvable":
        loss = explain_loss(level, game, oracle.limits.replace(work_limit=USUAL_LIMITS.work_limit))
        return Hint(
            "dead",
            reason=str(loss),
            dead_after=loss.dead_after,
            losing_move=loss.losing_move,
            stuck=loss.stuck,
        )
    if not result.solution:
        return Hint(result.status)
    length, push = next(numbered_pushes(position, result.solution))
    tile = push // 4
    return Hint(
        "solvable",
        moves=result.solution[:length],
        box=divmod(tile, level.width),
        direction=DIRECTIONS[result.solution[length - 1].lower()],
        pushes_left=result.pushes,
        is_fewest=bool(result.optimal),
    )


def _continuation(oracle: Oracle, level: Level, game: str, position: Level) -> Result:
    """Solve the `position` after a `game`, which is legal LURD with capitals for its pushes."""
    # A position that is plainly dead need not wait for the checkpoints. This oracle is in moves, so
    # what it learns changes no plan.
    quick = Oracle(level, oracle.limits.replace(work_limit=_QUICK_WORK), table_limit=0)
    if (oracle if oracle.table else quick).solvability(position) == "dead":
        return Result("unsolvable", None, 0, 0)
    if oracle.table:
        pushes = list_pushes(position, oracle.table.solution(position) or "")
        pushes = shortened(position, CONFIG, pushes, 0)
        return Result("solved", full_walk(position, pushes), 0, 0, "pushes")
    played = list_pushes(level, game)
    moves_by = [0, *(number for number, _ in numbered_pushes(level, game))]
    shifts = range(len(played).bit_length() + 1)
    checkpoints = sorted({len(played) >> bits << bits for bits in shifts})
    for count in checkpoints:
        limits = oracle.limits
        if count < len(played):  # An earlier checkpoint leaves most of the time to the last.
            limits = limits.replace(time_limit=limits.time_limit / len(checkpoints))
        start = level.apply(game[: moves_by[count]])
        result = _plan(oracle, start, limits)
        plan, since = list_pushes(start, result.solution or ""), played[count:]
        if result and plan[: len(since)] == since:
            return Result("solved", full_walk(position, plan[len(since) :]), 0, 0, result.optimal)
        if result.status == "unsolvable":
            break
    return result


def _plan(oracle: Oracle, position: Level, limits: Limits) -> Result:
    """Return a solution with the fewest pushes if that is easy, or else the best that is known."""
    # Counted work, since a checkpoint must get the same plan every time.
    result = oracle.search(position, True, limits.replace(work_limit=USUAL_LIMITS.work_limit))
    return result if result.status == "unsolvable" else oracle.search(position, False, limits)
