"""Driving the compiled search directly, and holding it to the reference."""

import json
from itertools import combinations
from typing import NamedTuple

from benchmarks.lab.variants import look_up, places
from sokoban import Level, Table
from sokoban._core import PushSearch
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from tests import reference

SATISFICING = ("guided", "novelty", "abstraction")
STRATEGIES = (*SATISFICING, "bfs", *reference.MEASURES)
PLENTY = 1 << 30


class Outcome(NamedTuple):
    status: str
    solution: str | None
    nodes: int


def configured(*settings):
    """Return the configuration with each path of these dictionaries set, as the lab would."""
    config = json.loads(json.dumps(CONFIG))
    for path, value in (item for some in settings for item in some.items()):
        paths = places(config, path.split("."))
        assert paths, path
        for *parents, key in paths:
            look_up(config, parents)[key] = value
    return config


# Even a tiny level goes through the mechanisms that begin late.
EAGER = configured(
    {"push.is_eager": True, "push.first_round": 1, "push.first_allowance": 10},
    {"wavefront.open_percent": 0, "wavefront.placements_a_state": 0, "wavefront.first_slack": 0},
)
WIDE = configured({"push.is_wide": True})


def search(level, strategy="guided", config=CONFIG, *, memory_limit=PLENTY, work=10**7, **options):
    """Run one search to its end, `work` at a time."""
    status, core = run_to_end(PushSearch(level, config, strategy, **options), work, memory_limit)
    solution = full_walk(level, core.pushes()) if status == "solved" else None
    return Outcome(status, solution, core.nodes)


def objective_of(strategy):
    return "pushes" if strategy in (*SATISFICING, "bfs") else strategy


def check(level, strategy, outcome, best):
    """Assert that an outcome is right, given the best `Counts`, or None if there are none."""
    assert outcome.status == ("solved" if best else "unsolvable"), f"{strategy}: {level!r}"
    if best:
        counts = reference.replay(level, outcome.solution)
        measure = reference.MEASURES[objective_of(strategy)]
        assert strategy in SATISFICING or measure(counts) == measure(best), f"{strategy}: {level!r}"


def check_every_strategy(level):
    """Assert that each strategy agrees with the reference, and takes one course on any bitboard."""
    for strategy in STRATEGIES:
        outcome = search(level, strategy)
        check(level, strategy, outcome, reference.best(level, objective_of(strategy)))
        assert search(level, strategy, WIDE) == outcome, f"{strategy}: {level!r}"


def transposed(level):
    return Level.from_rows(["".join(column) for column in zip(*level.rows, strict=True)])


def orientations(level):
    """Yield the level in its eight rotations and mirror images."""
    for _ in range(4):
        yield level
        level = transposed(level)
        yield level
        level = Level.from_rows(level.rows[::-1])


def solvable_positions(level, objective):
    """Yield every unsolved position of a level that can be solved, with its true distance."""
    table = Table(level, objective)
    floor, targets, _ = reference.parse(level)
    ground = level.tiles.translate(str.maketrans("$*@+", " . ."))
    for boxes in combinations(sorted(floor), len(targets)):
        for player in sorted(floor - {*boxes}):
            if distance := table.distance(boxes, player):
                tiles = list(ground)
                for row, column in (*boxes, player):
                    kinds = "@+" if (row, column) == player else "$*"
                    tiles[row * level.width + column] = kinds[(row, column) in targets]
                starts = range(0, len(tiles), level.width)
                rows = ["".join(tiles[start : start + level.width]) for start in starts]
                yield Level.from_rows(rows), distance


def run_to_end(running, work=10**6, memory_limit=PLENTY):
    """Return how a search ends, and the search, which must have kept its limit."""
    while (outcome := running.run(work, memory_limit)) is None:
        pass
    assert running.memory_used <= memory_limit
    return outcome, running


def open_room(height, width, *rows):
    """Return an empty room, outer walls counted, with these rows of tiles in its top left."""
    inside = [row.ljust(width - 2) for row in rows] + [" " * (width - 2)] * (height - 2 - len(rows))
    return Level.from_rows(["#" * width, *(f"#{row}#" for row in inside), "#" * width])


# Plain BFS cannot finish this one.
OPEN_ROOM = open_room(16, 16, "@", " $ $ $ $ $", *[""] * 10, "        .....")
# It takes 8 moves with 4 pushes, or 2 pushes with 10 moves.
TRADE_OFF = "#######|# .   #|##@$  #|# #   #|##    #|#######"
# The targets must be filled from the far end, past boxes that bar the way to them.
WAREHOUSE = Level.from_rows(
    [
        "################",
        "#   #    #     #",
        "# $ $ $$ # $ $ #",
        "#  ##      $#  #",
        "## #  $ ## $  ##",
        "#  $ ## #   $  #",
        "# $   $   ## $ #",
        "#   #      @   #",
        "######## #######",
        "#.......   #####",
        "#.......   #####",
        "#######    #####",
        "################",
    ]
)
