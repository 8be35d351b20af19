"""`improve`: shorten a solution, by searching near it and by trying to prove the best."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

from sokoban._limits import Limits
from sokoban._path import full_walk, list_pushes
from sokoban._search.config import CONFIG
from sokoban._search.optimizing.pool import LONGEST_REWORKED
from sokoban._search.portfolio.optimal import prove
from sokoban._search.protocol import Config
from sokoban.answers.answer import Answer
from sokoban.errors import check_choice
from sokoban.formats.entry import Entry
from sokoban.level import Level, check_level
from sokoban.moves import MEASURES, Measure
from sokoban.result import Objective, Result

DEFAULT_TIME_LIMIT = 5

_WITH_TIE_BREAK: dict[str, Objective] = {"moves": "moves-pushes", "pushes": "pushes-moves"}


def improve(
    level: Level,
    solution: str,
    *,
    objective: Measure = "moves",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Result:
    """Return a solved `Result` that is no worse than `solution`, which is in LURD.

    It ends at the time limit, or sooner if the solution is proved `optimal` or nothing is left to
    try within the memory limit.

    Args:
        objective: What to have fewer of, "moves" or "pushes". The other breaks ties.
        time_limit: In seconds.
        memory_limit: In bytes. The default is as for `solve`.
        progress: Called every few milliseconds with the nodes so far. It may raise an exception
            to end the search.

    Raises:
        SokobanError: If `solution` is not moves, is illegal, or does not solve the level.
    """
    return improve_within(level, solution, Limits(time_limit, memory_limit, progress), objective)


def improve_within(
    level: Level, solution: str, limits: Limits, objective: Measure, config: Config = CONFIG
) -> Result:
    started = perf_counter()
    check_choice("objective", objective, MEASURES)
    check_level(level)
    given = Answer(Entry(level), [solution]).solution()
    # What follows the last push is no part of a solution.
    given = "" if level.is_solved() else given.rstrip("lurd")
    found = prove(level, _WITH_TIE_BREAK[objective], limits, config, started, given)
    best = found.best_solution or ""
    if best == given and len(given) <= LONGEST_REWORKED:  # Its walks, at least, can be shortest.
        best = full_walk(level, list_pushes(level, given))
    seconds = perf_counter() - started
    return Result("solved", best, found.nodes, seconds, found.optimal, work=found.work)
