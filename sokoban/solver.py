"""`solve`: pick the searches for a level, and run them within the limits."""

from __future__ import annotations

from time import perf_counter

from sokoban._limits import JUDGE_CELLS, SLICE, Limits
from sokoban._path import full_walk
from sokoban.errors import check_choice
from sokoban.level import Level, check_level
from sokoban.result import Objective, Result

try:
    from sokoban._core import Search, shortened
except ModuleNotFoundError:
    raise ImportError("sokoban's core is not compiled here: run `pip install .`") from None

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from sokoban._limits import Solver
    from sokoban.result import Status

METHODS = ("auto", "bfs")
OBJECTIVES = ("pushes", "moves", "pushes-moves", "moves-pushes")

_FIRST_SLICE = 600_000  # What the guided search has to itself.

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
        memory_limit: In bytes. The default is 2 GiB, or less on a small machine.
        threads: How many cores a hard level may use. With more than one, the solution may differ
            from run to run.
        progress: Called every few milliseconds with the nodes so far. It may raise an exception
            to end the search.
    """
    return solve_within(level, Limits(time_limit, memory_limit, progress, threads), method, optimal)


def solve_within(
    level: Level, limits: Limits, method: str = "auto", optimal: Objective | None = None
) -> Result:
    started = perf_counter()
    check_choice("method", method, METHODS)
    if optimal is not None:
        check_choice("optimal", optimal, OBJECTIVES)
        if method != "auto":
            raise ValueError(f"method={method!r} cannot be combined with optimal={optimal!r}")
    check_level(level)

    if optimal:
        search, status = _prove(level, optimal, limits, started)
    else:
        search, status = _find(level, method, limits, started)

    result = Result(status, None, search.nodes, 0.0)
    if status == "solved":
        pushes = _short(search, level) if optimal in (None, "pushes") else search.pushes()
        result.solution = full_walk(level, pushes)
    if optimal and status != "unsolvable":
        result.lower_bound = search.lower_bound
        if status == "solved":
            result.optimal, result.best_solution = optimal, result.solution
        elif pushes := _short(search, level):
            result.best_solution = full_walk(level, pushes)
    result.seconds = perf_counter() - started
    return result


def _find(level: Level, method: str, limits: Limits, started: float) -> tuple[Solver, Status]:
    """Most small levels end in the first slice, and never import the other searches."""
    search = Search(level.tiles.encode(), level.width, "bfs" if method == "bfs" else "guided")
    if status := limits.start(search, len(level.tiles), _FIRST_SLICE):
        return search, status
    if method == "bfs":
        return search, limits.finish(search, started)
    from sokoban._search.portfolio.satisficing import SatisficingPortfolio

    threads = limits.threads
    portfolio = SatisficingPortfolio(level, search, search.live_cells, threads, limits.is_timed)
    del search  # So that its memory is freed if it drops out.
    return portfolio, limits.finish(portfolio, started)


def _prove(
    level: Level, objective: Objective, limits: Limits, started: float
) -> tuple[Solver, Status]:
    tiles = level.tiles.encode()
    status: Status | None
    if objective == "moves" and len(tiles) <= JUDGE_CELLS:
        from sokoban._search.wavefront.search import WavefrontSearch

        waves = WavefrontSearch(tiles, level.width)
        status = limits.start(waves, len(tiles), SLICE) or limits.finish(waves, started)
        if status != "memory-limit":  # Which it also says when it gives up.
            return waves, status
        del waves
    prover = Search(tiles, level.width, objective)
    status = limits.start(prover, len(tiles), SLICE)
    # With a clock to end it, the portfolio goes on in bounded memory.
    if status and not (status == "memory-limit" and limits.is_timed):
        return prover, status
    from sokoban._search.portfolio.optimal import OptimalPortfolio

    portfolio = OptimalPortfolio(level, prover, objective, limits.threads, limits.is_timed)
    del prover
    status = limits.finish(portfolio, started)
    if status == "time-limit" and portfolio.lacks_memory:
        status = "memory-limit"  # So a batch tries the level again, with all the memory.
    return portfolio, status


def _short(search: Solver, level: Level) -> list[tuple[int, int]]:
    """Return the search's pushes, reordered for less walking and without the wasted ones."""
    if isinstance(search, Search):
        return search.pushes(True)
    return shortened(level.tiles.encode(), level.width, search.pushes(), search.work)
