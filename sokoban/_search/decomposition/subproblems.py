"""A proof that a level with few boxes is unsolvable, from smaller levels made of its parts.

A solution gives each box a target. Taking boxes away never bars a move, so any few of the boxes
can then reach their own targets alone. If every assignment has a few that cannot, there is no
solution. A pattern database misses this, since it lets the few go to any targets.
"""

from __future__ import annotations

from itertools import combinations, permutations

from sokoban._core import PushSearch
from sokoban._search.decomposition.floor import Floor
from sokoban.level import Level, find_player

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sokoban._search.protocol import Config, Steps
    from sokoban._search.scheduler import Scheduler


def refute(scheduler: Scheduler, level: Level, config: Config) -> Steps:
    """Give up at the first assignment that no subproblem refutes."""
    floor, player, endings = Floor(level), find_player(level.tiles), {}
    for assignment in permutations(sorted(floor.targets)):
        pairs = list(zip(sorted(floor.boxes), assignment, strict=True))
        for few in (few for size in range(1, len(pairs)) for few in combinations(pairs, size)):
            pieces = frozenset(box for box, _ in few), frozenset(target for _, target in few)
            if pieces not in endings:
                search = PushSearch(floor.level_with(player, *pieces), config, "abstraction")
                endings[pieces] = yield from scheduler.finish(search)
            if endings[pieces] == "unsolvable":
                break
        else:
            return "gave-up"
    return "unsolvable"
