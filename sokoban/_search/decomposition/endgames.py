"""Searches that start again from positions that FESS has reached.

A box that is frozen on a target is a wall from then on. The backward searches of the whole level
cannot know that, but those of the *endgame*, which has the wall in its place, do. Most such
positions are dead, so many are tried, and most of them briefly.
"""

from array import array
from collections.abc import Sequence

from sokoban._search.decomposition.floor import TILE_WORK, Floor
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.protocol import Config, Steps
from sokoban._search.scheduler import Scheduler
from sokoban.level import Level


def solve_endgames(
    scheduler: Scheduler, level: Level, config: Config, openings: list[Sequence[int]]
) -> Steps:
    """The portfolio fills `openings` with the pushes that lead to each position."""
    if len(level.tiles) > config["parts"]["most_tiles"]:
        return "gave-up"
    floor = Floor(level)
    tried: set[frozenset[int]] = {frozenset()}
    while True:
        yield
        if not openings:
            scheduler.work += scheduler.longest_turn  # It passes.
            continue
        pushes, boxes = openings.pop(), {*floor.boxes}
        for push in pushes:
            boxes ^= {push // 4, push // 4 + floor.steps[push % 4]}
        frozen = _frozen(floor, boxes & floor.targets, level.width)
        scheduler.work += TILE_WORK * (len(pushes) // 4 + 4 * len(boxes))
        if frozen in tried:
            continue
        tried.add(frozen)
        endgame = floor.level_with(pushes[-1] // 4, boxes - frozen, floor.targets - frozen, frozen)
        search = FeatureSearch(endgame, config)
        scheduler.work += TILE_WORK * len(floor.tiles)
        # One in two has twice the work, one in four has four times, and so on.
        most_work = config["parts"]["endgame_work"] * (len(tried) & -len(tried))
        if (yield from scheduler.finish(search, most_work)) == "solved":
            scheduler.solution = array("I", [*pushes, *search.pushes()])
            return "solved"
        del search  # Its memory is no longer counted.


def _frozen(floor: Floor, boxes: set[int], width: int) -> frozenset[int]:
    """Return those that are blocked along both axes, by walls or by one another."""
    free, unseen = floor.tiles - boxes, [*boxes]
    while unseen:
        box = unseen.pop()
        if box not in free and any({box - step, box + step} <= free for step in (1, width)):
            free.add(box)
            unseen += boxes & {box + step for step in floor.steps}
    return frozenset(boxes - free)
