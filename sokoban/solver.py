"""`solve`: pick the searches for a level, and run them within the limits."""

from __future__ import annotations

from time import perf_counter

try:
    from sokoban._core import PushSearch, shortened
except ModuleNotFoundError:
    raise ImportError("sokoban's core is not compiled here: run `pip install .`") from None

from sokoban._limits import JUDGE_BOXES, JUDGE_CELLS, JUDGE_MEMORY_LIMIT, Limits
from sokoban._path import walk_in_pieces
from sokoban._search.config import CONFIG
from sokoban.errors import check_choice
from sokoban.level import Level, check_level
from sokoban.result import Objective, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from sokoban._search.protocol import AnySearch, Config

METHODS = ("auto", "bfs")
OBJECTIVES = ("pushes", "moves", "pushes-moves", "moves-pushes")

_GRACE = 0.1  # Seconds past the time limit, for working out the walks of a solution in hand.

# Once glibc has freed a block this large it keeps that much for reuse, which spares each level of
# a batch the page faults of a fresh heap. The pages are never touched.
bytes(4 << 20)


def solve(
    level: Level,
    *,
    method: str = "auto",
    optimal: Objective | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    threads: int = 1,
    progress: Callable[[int], object] | None = None,
) -> Result:
    """Solve a level, or prove that it has no solution. Any number of threads may call this.

    Args:
        method: "auto" mixes strategies to suit the level. "bfs" is plain breadth-first search,
            which gives the fewest pushes, slowly.
        optimal: Prove the solution best in "pushes", "moves", "pushes-moves" or "moves-pushes",
            where a second word breaks ties.
        time_limit: In seconds.
        memory_limit: In bytes. The default is 2 GiB, or less on a small machine. For any solution
            to a level of the judge's size it is 42 MiB, in which a solution is always found.
        threads: How many cores a hard level may use. With more than one, the solution may differ
            from run to run.
        progress: Called every few milliseconds with the nodes so far. It may raise an exception
            to end the search.
    """
    return solve_within(level, Limits(time_limit, memory_limit, progress, threads), method, optimal)


def solve_within(
    level: Level,
    limits: Limits,
    method: str = "auto",
    optimal: Objective | None = None,
    config: Config = CONFIG,
) -> Result:
    started = perf_counter()
    check_choice("method", method, METHODS)
    check_level(level)
    if optimal is None:
        result = _find(level, method, limits, config, started)
    else:
        from sokoban._search.portfolio.optimal import prove

        check_choice("optimal", optimal, OBJECTIVES)
        if method != "auto":
            raise ValueError(f"method={method!r} cannot be combined with optimal={optimal!r}")
        result = prove(level, optimal, limits, config, started)
    result.seconds = perf_counter() - started
    return result


def _find(level: Level, method: str, limits: Limits, config: Config, started: float) -> Result:
    """Most small levels end in the first slice, and never import the other searches."""
    search: AnySearch = PushSearch(level, config, "bfs" if method == "bfs" else "guided")
    status = limits.start(search, len(level.tiles), config["first_slice"])
    if not status and method == "auto":
        from sokoban._search.portfolio.satisficing import find_solution
        from sokoban._search.scheduler import Procedure

        boxes = level.tiles.count("$") + level.tiles.count("*")
        if limits.memory_limit is None and len(level.tiles) <= JUDGE_CELLS and boxes <= JUDGE_BOXES:
            limits = limits.replace(memory_limit=min(limits.memory, JUDGE_MEMORY_LIMIT))
        arguments = level, config, search, limits.threads, limits.is_bounded
        search = Procedure(find_solution, *arguments, threads=limits.threads)
        del arguments  # So that the guided search's memory is freed when it leaves.
    status = status or limits.finish(search, started)
    result = Result(status, None, search.nodes, 0.0, work=search.work)
    if status == "solved":
        pushes, moves = shortened(level, config, search.pushes(), result.work, search), ""
        del search  # The walks may need its memory.
        for piece in walk_in_pieces(level, pushes):
            if moves:
                limits.report(result.nodes)
                if len(moves) > limits.memory or limits.is_late(started + _GRACE):
                    result.status = "memory-limit" if len(moves) > limits.memory else "time-limit"
                    return result
            moves += piece
        result.solution = moves
    return result
