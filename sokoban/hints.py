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
from typing import TYPE_CHECKING, NamedTuple

from sokoban._core import shortened
from sokoban._limits import Limits
from sokoban._path import full_walk, list_pushes, numbered_pushes
from sokoban.level import Level
from sokoban.result import Result
from sokoban.solver import solve_within
from sokoban.table import Table, TableTooLargeError

if TYPE_CHECKING:
    from sokoban.result import Status

_TABLE_BYTES = 4 << 20  # A larger table is slow to build for one question.
_PROOF_NODES = 50_000  # Not seconds: a checkpoint must get the same plan every time.
_DEAD_CHECK_SECONDS = 0.02


class Hint(NamedTuple):
    """Where a position leads. Only one that can be "solved" has a `solution`, in LURD."""

    status: Status
    solution: str = ""
    has_fewest_pushes: bool = False


def hint(level: Level, game: str, limits: Limits) -> Hint:
    """Solve the position after a `game`, which is legal LURD with capitals for its pushes."""
    try:
        table = Table(level, "pushes", memory_limit=min(limits.memory, _TABLE_BYTES))
    except TableTooLargeError:
        return _search(level, game, limits)
    position = level.apply(game)
    solution = table.solution(position)
    if solution is None:
        return Hint("unsolvable")
    pushes = shortened(position.tiles.encode(), position.width, list_pushes(position, solution), 0)
    return Hint("solved", full_walk(position, pushes), True)


def _search(level: Level, game: str, limits: Limits) -> Hint:
    deadline = perf_counter() + limits.time_limit
    position, played = level.apply(game), list_pushes(level, game)
    if position.is_solved():
        return Hint("solved", has_fewest_pushes=True)
    # A position that is plainly dead need not wait for the checkpoints.
    brief = limits.replace(time_limit=min(limits.time_limit / 10, _DEAD_CHECK_SECONDS))
    if solve_within(position, brief).status == "unsolvable":
        return Hint("unsolvable")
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
            return Hint("solved", full_walk(position, plan[len(since) :]), bool(result.optimal))
    return Hint(result.status)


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
