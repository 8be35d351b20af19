"""The searches for any solution. `config.py` says which suit a level, and when each joins."""

from __future__ import annotations

from sokoban._core import PushSearch
from sokoban._limits import JUDGE_MEMORY_LIMIT
from sokoban._search.config import NEVER, kind_of
from sokoban._search.scheduler import Procedure, Scheduler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from sokoban._search.protocol import AnySearch, Config, Steps
    from sokoban.level import Level

_NODES_TO_RESTART = 1_000  # FESS that fills its memory with fewer waits for the others to leave.
_OPENINGS = 8  # That may wait.


def find_solution(
    scheduler: Scheduler,
    level: Level,
    config: Config,
    guided: PushSearch | None = None,
    threads: int = 1,
    is_bounded: bool = False,
) -> Steps:
    """Give turns to the members until the first verdict.

    Args:
        guided: The guided search, if it has been started.
        is_bounded: A limit will end it, so FESS starts again whenever it fills its memory.
    """
    if not guided:
        guided = PushSearch(level, config, "guided")
        guided.run(0, scheduler.memory_limit)  # It counts the live cells.
    members = _members(level, config, guided.live_cells)
    if scheduler.memory_limit < JUDGE_MEMORY_LIMIT:
        members.pop("deepening", None)  # It may take hours, where more memory would take a second.
    waiting = sorted(members, key=lambda name: members[name]["after"])
    running: dict[str, list[AnySearch]] = {"guided": [guided]}
    del guided  # So that its memory is freed when it leaves.
    openings: list[Sequence[int]] = []  # From FESS, for the endgames.
    seed = 0
    while waiting or scheduler.searches:
        while waiting and (
            members[waiting[0]]["after"] <= scheduler.work or not scheduler.searches
        ):
            name = waiting.pop(0)
            running[name] = running.get(name) or _make(name, level, config, openings, threads, seed)
            for search in running[name]:
                scheduler.add(
                    search, members[name]["share"] / len(running[name]), members[name]["memory"]
                )
        search, ending = scheduler.take_turn()
        if ending in ("solved", "unsolvable"):
            scheduler.solution = search.pushes()
            return ending
        if (
            "endgames" in running
            and search in running.get("fess", ())
            and len(openings) < _OPENINGS
        ):
            openings += filter(None, [search.opening()])  # type: ignore[attr-defined]
        # Workers need one another, so they leave together.
        for name in [name for name, some in running.items() if ending and search in some]:
            scheduler.remove(*running.pop(name))
            had_room = search.nodes >= _NODES_TO_RESTART
            is_uncapped = members[name]["memory"] == NEVER
            if name == "fess" and is_uncapped and is_bounded and ending == "memory-limit":
                members[name] = members[name] | {"after": 0 if had_room else NEVER}
                waiting += [name] * (had_room or bool(scheduler.searches))
                waiting.sort(key=lambda name: members[name]["after"])
                seed += 1
        if "endgames" in running and "fess" not in running:  # They set out from its positions.
            scheduler.remove(*running.pop("endgames"))
            waiting += ["endgames"] * ("fess" in waiting)
        del search
        yield
    return "memory-limit"  # A complete search never gives up.


def _members(level: Level, config: Config, live_cells: int) -> Config:
    tiles, kinds = level.tiles, config["satisficing"]
    boxes = tiles.count("$") + tiles.count("*")
    routes = boxes * (len(tiles) - tiles.count("#"))
    kind = kinds[
        kind_of(kinds, boxes=boxes, tiles=len(tiles), routes=routes, live_cells=live_cells)
    ]
    return {name: member for name, member in kind.items() if member.get("share")}


def _make(
    name: str, level: Level, config: Config, openings: list[Sequence[int]], threads: int, seed: int
) -> list[AnySearch]:
    """Most levels end early, and are spared the imports."""
    name = name.removesuffix(" again")
    if name == "fess":
        from sokoban._search.fess.search import FeatureSearch, Workers

        workers = Workers(threads)
        return [FeatureSearch(level, config, seed, workers) for _ in range(threads)]
    if name == "greedy":
        from sokoban._search.greedy.search import GreedySearch

        return [GreedySearch(level)]
    if name == "compact":
        from sokoban._search.compact.search import CompactSearch

        return [CompactSearch(level)]
    if name == "deepening":
        return [PushSearch(level, config, "pushes", deepens=True)]
    if name == "parts":
        from sokoban._search.decomposition.parts import solve_by_parts

        return [Procedure(solve_by_parts, level, config)]
    if name == "endgames":
        from sokoban._search.decomposition.endgames import solve_endgames

        return [Procedure(solve_endgames, level, config, openings)]
    if name == "subproblems":
        from sokoban._search.decomposition.subproblems import refute

        return [Procedure(refute, level, config)]
    return [PushSearch(level, config, name)]
