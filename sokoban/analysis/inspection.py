"""What an author wants to know of a level: its optima, what it could do without, and how hard."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from time import perf_counter
from typing import NamedTuple

from sokoban import _bits
from sokoban._limits import Limits
from sokoban._path import numbered_pushes
from sokoban._search.config import CONFIG
from sokoban._search.portfolio.optimal import prove
from sokoban.analysis.diagnosis import explain_loss
from sokoban.analysis.oracle import winning_games
from sokoban.generator.difficulty import count_detours, difficulty_of, direct_pushes
from sokoban.level import Cell, Level, check_level, find_boxes, find_outside, find_player, find_room
from sokoban.moves import Measure, cost, count_pushes, steps
from sokoban.result import Result, Status
from sokoban.solver import solve_within

DEFAULT_TIME_LIMIT = 10
_MAX_RATED_BOXES = 400  # Off target. The Manhattan matching takes cubic time, and cannot stop.

Cells = tuple[Cell, ...]

_BARE = _bits.selector(" ")


class Inspection(NamedTuple):
    """A report on a level, with None for what is unknown. docs/reference/commands.md has the terms.

    `status` is "solved" only if both optima were proved. Until then, `detours` and `difficulty` are
    upper bounds. `solution` has the fewest moves found, and the four fields after it describe it.
    """

    status: Status
    solvable: bool | None
    sealed_rooms: tuple[Cells, ...]
    walled_off_boxes: Cells
    reason: str | None = None
    stuck: Cells = ()
    fewest_moves: int | None = None
    fewest_pushes: int | None = None
    move_bounds: tuple[int, int] | None = None
    push_bounds: tuple[int, int] | None = None
    solution: str | None = None
    unused_floor: Cells | None = None
    idle_boxes: Cells | None = None
    box_lines: int | None = None
    box_changes: int | None = None
    detours: int | None = None
    difficulty: int | None = None


def inspect(
    level: Level,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: int | None = None,
    solutions: Iterable[str] = (),
) -> Inspection:
    """Solve a level, try to prove its fewest pushes and moves, and measure it.

    The limits are for all of that. The searches start from those `solutions`, in LURD, that win.
    """
    return inspect_within(level, solutions, Limits(time_limit, memory_limit))


def inspect_within(level: Level, games: Iterable[str], limits: Limits) -> Inspection:
    check_level(level)
    deadline = perf_counter() + limits.time_limit
    room, boxes = find_room(level), find_boxes(level)
    enclosed = tuple(_sealed_rooms(level)), _cells(level, boxes & ~room)
    if not (solutions := list(winning_games(level, games))):
        result = solve_within(level, limits)
        if result.status == "unsolvable":
            loss = explain_loss(level, "")
            return Inspection(result.status, False, *enclosed, str(loss), loss.stuck)
        if result.solution is None:
            return Inspection(result.status, None, *enclosed)
        solutions.append(result.solution)

    # The fewest pushes get half of the time that is left, and the fewest moves the rest.
    for_pushes = _prove(level, "pushes", solutions, limits.until((perf_counter() + deadline) / 2))
    for_moves = _prove(level, "moves", solutions, limits.until(deadline))
    solution, pushes = _best(solutions, "moves"), min(map(count_pushes, solutions))
    is_rated = (loose := level.tiles.count("$")) <= _MAX_RATED_BOXES
    least_pushes = max(for_pushes.lower_bound or 0, direct_pushes(level) if is_rated else loose)
    least_moves = max(for_moves.lower_bound or 0, least_pushes)
    # The workers repeat a level that they hurried, so "time-limit" must not be hidden.
    ending = for_pushes if for_moves or for_pushes.status == "time-limit" else for_moves

    # Every cell that a box leaves is the player's next, and one that it never leaves is a target.
    step_of = steps(level.width)
    path = {*accumulate(map(step_of.__getitem__, solution), initial=find_player(level.tiles))}
    trodden = sum(1 << tile for tile in path)
    lines = [line for line, _ in groupby(_boxes_pushed(level, solution))]
    return Inspection(
        ending.status,
        True,
        *enclosed,
        fewest_moves=least_moves if least_moves == len(solution) else None,
        fewest_pushes=pushes if least_pushes == pushes else None,
        move_bounds=(least_moves, len(solution)),
        push_bounds=(least_pushes, pushes),
        solution=solution,
        unused_floor=_cells(level, room & ~trodden & _bits.cells(level.tiles, _BARE)),
        idle_boxes=_cells(level, boxes & room & ~trodden),
        box_lines=len(lines),
        box_changes=len([*groupby(box for box, _ in lines)]),
        detours=count_detours(level, pushes) if is_rated else None,
        difficulty=difficulty_of(level, len(solution)) if is_rated else None,
    )


def _best(solutions: list[str], measure: Measure) -> str:
    return min(solutions, key=lambda solution: cost(solution, measure))


def _prove(level: Level, measure: Measure, solutions: list[str], limits: Limits) -> Result:
    """Search from the best of the solutions, and add to them what is found."""
    result = prove(level, measure, limits, CONFIG, perf_counter(), _best(solutions, measure))
    solutions += filter(None, [result.best_solution])
    return result


def _boxes_pushed(level: Level, solution: str) -> Iterator[tuple[int, str]]:
    """Yield for each push the tile where its box started the game, and its letter."""
    step_of, start_of = steps(level.width), dict[int, int]()
    for number, push in numbered_pushes(level, solution):
        tile, move = push // 4, solution[number - 1]
        box = start_of[tile + step_of[move]] = start_of.pop(tile, tile)
        yield box, move


def _sealed_rooms(level: Level) -> Iterator[Cells]:
    width, height = level.width, level.height
    if not (rest := find_outside(level.tiles, width)):
        return
    edge = int("1" * width + f"1{'0' * (width - 2)}1" * (height - 2) + "1" * width, 2)
    rest ^= _bits.flood(rest & edge, rest, width)
    while rest:
        rest ^= (room := _bits.flood(rest & -rest, rest, width))
        if room.bit_count() > 1:  # One cell is only a gap between walls.
            yield _cells(level, room)


def _cells(level: Level, cells: int) -> Cells:
    return tuple(divmod(tile, level.width) for tile in reversed(_bits.members(cells)))
