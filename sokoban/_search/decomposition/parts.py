"""A search of one part of a level at a time.

One mistake anywhere spoils a search of the whole. So each part is solved alone, with the boxes of
the others as walls, and must leave the player a way to those that are left. Some levels need a
part to be visited twice, so a failure here proves nothing.
"""

from array import array

from sokoban._search.decomposition.floor import TILE_WORK, Floor
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.protocol import AnySearch, Config, Steps
from sokoban._search.scheduler import Scheduler
from sokoban.level import Level, find_player

Part = frozenset[int]  # Tiles, with the boxes and targets on them.


def solve_by_parts(scheduler: Scheduler, level: Level, config: Config) -> Steps:
    """The parts that could be next take turns, and the first to be solved is played."""
    if len(level.tiles) > config["parts"]["most_tiles"]:
        return "gave-up"
    floor, player, pushes = Floor(level), find_player(level.tiles), array("I")
    scheduler.work += 3 * TILE_WORK * len(floor.tiles)
    left = _parts_to_solve(floor)
    solved, untried = Part(), [*left]
    part_of: dict[AnySearch, Part] = {}
    while untried or part_of:
        if untried:  # One a turn, since there may be hundreds.
            part, others = untried.pop(0), Part().union(*left)
            scheduler.work += TILE_WORK * len(floor.tiles)
            if endings := _endings(floor, solved | part, floor.boxes & others - part):
                position = _position(floor, player, solved, (solved | others) - part)
                part_of[FeatureSearch(position, config, endings=endings)] = part
                scheduler.add([*part_of][-1])
        yield
        if not part_of:
            continue
        search, ending = scheduler.take_turn()
        part = part_of.pop(search) if ending else part
        if ending == "solved":
            pushes.extend(search.pushes())
            player, solved = pushes[-1] // 4, solved | part
            left = [other for other in left if not other <= part]
            if not left:
                scheduler.solution = pushes
                return ending
            scheduler.remove(*part_of)
            # Those that are left may depend on one another, so all together are a part too.
            part_of, untried = {}, [*left, Part().union(*left)] if len(left) > 1 else [*left]
        del search  # Its memory is no longer counted, if it has left.
    return "gave-up"


def _parts_to_solve(floor: Floor) -> list[Part]:
    """Group the tiles on the routes of a lone box from a start to a target.

    Return no parts unless several have a box to move.
    """

    def may_push(tile: int, step: int) -> bool:
        return floor.has(tile, -step)

    def may_pull(tile: int, step: int) -> bool:
        return floor.has(tile + step, step)

    def joins(tile: int, step: int) -> bool:
        return tile + step in live and (may_push(tile, step) or may_pull(tile, step))

    live = floor.spread(floor.boxes, may_push) & floor.spread(floor.targets, may_pull)
    strays = floor.boxes - floor.targets
    if not strays <= live:
        return []
    parts: list[Part] = []
    while strays:
        parts.append(Part(floor.spread({min(strays)}, joins)))
        strays -= parts[-1]
    return parts if len(parts) > 1 else []


def _endings(floor: Floor, solved: Part, waiting: set[int]) -> set[int]:
    """Return the tiles from which every waiting box might be reached once some parts are solved."""
    if not waiting:
        return floor.tiles
    free = floor.tiles - (floor.targets & solved)
    reached = floor.spread({min(waiting)}, lambda tile, step: tile + step in free)
    return reached if waiting <= reached else set()


def _position(floor: Floor, player: int, solved: Part, others: Part) -> Level:
    """Boxes that start on targets and belong to no part that needs work are left as boxes."""
    boxes = floor.boxes - solved | floor.targets & solved
    return floor.level_with(player, boxes - others, floor.targets - others, boxes & others)
