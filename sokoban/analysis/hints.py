"""The next push of a game, chosen so that following the hints ends it.

A small level's table gives a push that is one nearer to solved. A larger level is searched, and
a fresh search after every push could undo the push before. So hints keep to a plan: the solution
of an earlier position of the game, a checkpoint, if the game has followed it since.

After n pushes, the checkpoints are n with ever more of its low bits cleared: 0, 8, 12 and 13
after 13. A plan is dropped only with its checkpoint, for one that lasts at least twice as long.
Sooner or later, then, a checkpoint outlasts its plan, and the level is solved.
"""

from __future__ import annotations

from time import perf_counter
from typing import Literal, NamedTuple

from sokoban._core import shortened
from sokoban._limits import Limits
from sokoban._path import full_walk, list_pushes, numbered_pushes
from sokoban.analysis.diagnosis import explain_loss, prospect
from sokoban.analysis.table import Table, TableTooLargeError
from sokoban.level import Cell, Level, check_level
from sokoban.moves import DIRECTIONS, Notation
from sokoban.replay import replay
from sokoban.result import Result
from sokoban.solver import solve_within

DEFAULT_TIME_LIMIT = 10

_TABLE_BYTES = 4 << 20  # A larger table is slow to build for one question.
_PROOF_NODES = 50_000  # Not seconds: a checkpoint must get the same plan every time.
_DEAD_CHECK_WORK = 20_000_000
_EXPLAINING_WORK = 1_000_000_000  # For each search for the losing move.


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
) -> Hint:
    """Return the next push after `moves` or, if the game is dead, what lost it.

    Give the level's start and the whole game: then following the hints always reaches the end.
    A blocked move raises `IllegalMoveError`. The limits are in seconds and in bytes.
    """
    check_level(level)
    limits = Limits(time_limit, memory_limit)
    deadline = perf_counter() + limits.time_limit
    position, game = replay(level, moves, notation=notation)
    if position.is_solved():
        return Hint("solved", pushes_left=0, is_fewest=True)
    result = _continuation(level, game, position, limits)
    if result.status == "unsolvable":
        loss = explain_loss(
            level, game, limits.until(deadline).replace(work_limit=_EXPLAINING_WORK)
        )
        return Hint(
            "dead",
            reason=str(loss),
            dead_after=loss.dead_after,
            losing_move=loss.losing_move,
            stuck=loss.stuck,
        )
    if not result.solution:
        return Hint(result.status)
    length, (tile, _) = next(numbered_pushes(position, result.solution))
    return Hint(
        "solvable",
        moves=result.solution[:length],
        box=divmod(tile, level.width),
        direction=DIRECTIONS[result.solution[length - 1].lower()],
        pushes_left=result.pushes,
        is_fewest=bool(result.optimal),
    )


def _continuation(level: Level, game: str, position: Level, limits: Limits) -> Result:
    """Solve the `position` after a `game`, which is legal LURD with capitals for its pushes."""
    try:
        table = Table(level, "pushes", memory_limit=min(limits.memory, _TABLE_BYTES))
    except TableTooLargeError:
        return _search(level, game, position, limits)
    solution = table.solution(position)
    if solution is None:
        return Result("unsolvable", None, 0, 0)
    pushes = shortened(position.tiles.encode(), position.width, list_pushes(position, solution), 0)
    return Result("solved", full_walk(position, pushes), 0, 0, "pushes")


def _search(level: Level, game: str, position: Level, limits: Limits) -> Result:
    deadline = perf_counter() + limits.time_limit
    # A position that is plainly dead need not wait for the checkpoints.
    if prospect(position, limits.replace(work_limit=_DEAD_CHECK_WORK)) == "dead":
        return Result("unsolvable", None, 0, 0)
    played = list_pushes(level, game)
    moves_by = [0, *(number for number, _ in numbered_pushes(level, game))]
    checkpoints = _checkpoints(len(played))
    for count in checkpoints:
        if count < len(played):  # The earlier checkpoints share half of the time.
            end = perf_counter() + limits.time_limit / 2 / (len(checkpoints) - 1)
        else:
            end = deadline
        start = level.apply(game[: moves_by[count]])
        result = _plan(start, limits, end)
        if result.status == "unsolvable":
            break
        plan, since = list_pushes(start, result.solution or ""), played[count:]
        if result and plan[: len(since)] == since:
            result.solution = full_walk(position, plan[len(since) :])
            break
    return result


def _checkpoints(pushes: int) -> list[int]:
    return sorted({pushes >> bits << bits for bits in range(pushes.bit_length() + 1)})


def _plan(position: Level, limits: Limits, deadline: float) -> Result:
    """Return a solution with the fewest pushes if that is easy, or else any."""
    easy = limits.until(deadline).replace(node_limit=_PROOF_NODES)
    result = solve_within(position, easy, optimal="pushes")
    is_hard = result.status == "time-limit" and result.nodes > _PROOF_NODES
    if is_hard or result.status == "memory-limit":
        return solve_within(position, limits.until(deadline))
    return result
