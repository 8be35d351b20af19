"""A fingerprint of every search. A refactoring leaves it alone; a tuning pins it again.

Deleting a sound pruning rule changes no answer, so only these totals notice.
"""

from itertools import product

import pytest

import sokoban
from sokoban._core import PushSearch
from sokoban._path import full_walk
from sokoban._search.compact.search import CompactSearch
from sokoban._search.config import CONFIG
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.greedy.search import GreedySearch
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban._search.retrograde.search import RetrogradeTable
from sokoban._search.vicinity.search import VicinitySearch
from sokoban._search.wavefront.search import WavefrontSearch
from tests.process import ROOT
from tests.random_levels import random_levels
from tests.search.test_relaxed import ENDLESS
from tests.searching import EAGER, PLENTY, STRATEGIES, run_to_end, search

FROZEN_AT_THE_START = sokoban.Level("#######|# . *##|# $ # #|#   # #|###$  #|# .@* #|#######")
# In the relaxed game, two orders of pushes lead to one position.
QUEUE_AT_A_DOOR = sokoban.Level(
    "######|#    #|#    #######|# $$$   ...#|#@   #######|#    #|######"
)

TOTALS = {
    "guided": (843, 878),
    "novelty": (1529, 1138),
    "abstraction": (480, 1011),
    "bfs": (24482, 1011),
    "pushes": (772, 906),
    "moves": (8588, 591),
    "pushes-moves": (2785, 613),
    "moves-pushes": (9891, 591),
    "guided, bred": (10703, 1745),
    "guided, crowded": (8701, 1386),
    "pushes, crowded": (1061, 583),
    "novelty, bred": (38022, 7682),
    "compact": (3773, 198),
    "abstraction, bred": (77522, 2231),
    "abstraction, eager": (262748, 406),
    "guided, frozen": (0, 0),
    "guided, work": (8701, 12308410),
    "abstraction, work": (40065, 62624408),
    "relaxed, bred": (96, 681),
    "relaxed, work": (40, 418),
    "relaxed, learning": (4507, 8920),
    "fess": (4054, 276),
    "fess, stalled": (20549, 29),
    "greedy": (2221, 460),
    "wavefront": (29859, 210),
    "wavefront, open": (44432, 140),
    "relaxed": (129, 256),
    "vicinity, moves": (9425, 1171, 404),
    "vicinity, pushes": (5542, 1210, 380),
    "table, moves": (174, 411),
    "table, pushes": (54, 127),
    "solve, small": (843, 692),
    "solve, bred": (8868, 1574),
    "solve, slowest": (158025, 236296472),
    "solve, slowest unsolvable": (1013225, 900952371),
    "solve, many boxes": (1440, 518),
    "solve, fewest pushes": (253, 298),
    "solve, fewest moves": (46138, 192),
}


def bred(name):
    return list(sokoban.load(ROOT / "benchmarks" / "levels" / f"{name}.txt"))


def unsolved(*shape, **options):
    return [level for level in random_levels(*shape, **options) if "$" in level.tiles]


def small():
    return random_levels(30, 8, 8, 4, walls=0.15)


def crowded():
    return unsolved(40, 8, 8, 7) + unsolved(20, 10, 10, 9, walls=0.25)


def tangled():
    return unsolved(40, 9, 9, 10, walls=0.15) + unsolved(10, 14, 14, 8, walls=0.1)


def core(levels, strategy, config=CONFIG):
    """Yield each level's nodes and moves."""
    for level in levels:
        outcome = search(level, strategy, config)
        yield outcome.nodes, len(outcome.solution or "")


def helper(levels, kind, *arguments):
    """Yield each level's nodes and pushes."""
    for level in levels:
        _, ended = run_to_end(kind(level, *arguments), 10_000)
        yield ended.nodes, len(ended.pushes())


def core_work(levels, strategy):
    """Yield each level's nodes and work, since some rules save only work."""
    for level in levels:
        _, ended = run_to_end(PushSearch(level, CONFIG, strategy), 10_000)
        yield ended.nodes, ended.work


def stalled(levels):
    """Yield each level's nodes and pushes after a fixed work, which some rules need to begin."""
    for level in levels:
        features = FeatureSearch(level, CONFIG)
        features.run(60_000_000, PLENTY)
        yield features.nodes, len(features.pushes())


def relaxed_work(levels):
    """Yield each level's nodes and slices of work."""
    for level in levels:
        relaxed, slices = RelaxedSearch(level, CONFIG), 1
        while relaxed.run(2_000, PLENTY) is None:
            slices += 1
        yield relaxed.nodes, slices


def vicinity(levels, for_moves):
    """Yield the nodes and the cost after each of some passes, too narrow to hold every position."""
    for level in levels:
        moves = search(level).solution
        for displaced, backward in product((1, 3), (False, True)):
            _, near = run_to_end(VicinitySearch(level, moves, for_moves, 30, displaced, backward))
            moves = full_walk(level, near.pushes())
            yield near.nodes, len(moves), len(near.pushes())


def table(levels, counts_walks):
    """Yield each level's distance, and its slices of work, since a table counts no nodes."""
    for level in levels:
        solved = level.tiles.translate(str.maketrans("$.+", " *@"))
        room, slices = RetrogradeTable(solved.encode(), level.width, counts_walks, PLENTY), 1
        while not room.build(1):
            slices += 1
        yield max(room.label(level.tiles.encode())[0], 0), slices


def portfolio(levels, **options):
    """Yield each level's nodes, and its moves after shortening."""
    for level in levels:
        result = sokoban.solve(level, **options)
        yield result.nodes, result.moves or 0


def portfolio_work(levels):
    """Yield each level's nodes and work. The README's worst case rests on these."""
    for level in levels:
        result = sokoban.solve(level)
        yield result.nodes, result.work


def tabulated():
    return [level for level in unsolved(12, 7, 7, 3) if "+" not in level.tiles]


RUNS = {
    **{name: lambda name=name: core(small(), name) for name in STRATEGIES},
    "guided, bred": lambda: core(bred("bred")[:10], "guided"),
    "guided, crowded": lambda: core(crowded(), "guided"),
    "pushes, crowded": lambda: core(crowded()[:40], "pushes"),
    "novelty, bred": lambda: core(bred("bred")[:10], "novelty"),
    "compact": lambda: helper(small(), CompactSearch),
    "abstraction, bred": lambda: core(bred("bred")[:10] + bred("slow")[:1], "abstraction"),
    "abstraction, eager": lambda: core(random_levels(20, 9, 9, 4), "abstraction", EAGER),
    "guided, frozen": lambda: core([FROZEN_AT_THE_START], "guided"),
    "guided, work": lambda: core_work(crowded(), "guided"),
    "abstraction, work": lambda: core_work(bred("bred")[:10], "abstraction"),
    "relaxed, bred": lambda: helper(
        [*bred("bred"), *bred("slow"), QUEUE_AT_A_DOOR], RelaxedSearch, CONFIG
    ),
    "relaxed, work": lambda: relaxed_work(tangled()),
    "relaxed, learning": lambda: relaxed_work([ENDLESS]),
    "fess": lambda: helper(
        crowded()[:40] + unsolved(6, 11, 11, 14, solvable=True), FeatureSearch, CONFIG
    ),
    "fess, stalled": lambda: stalled(
        bred("unsolvable")[:3] + unsolved(4, 12, 12, 30, solvable=True)
    ),
    "greedy": lambda: helper(crowded() + unsolved(6, 14, 14, 12, walls=0.1), GreedySearch),
    "wavefront": lambda: helper(small(), WavefrontSearch, CONFIG),
    "wavefront, open": lambda: helper(
        unsolved(10, 10, 10, 4, walls=0.05, solvable=True), WavefrontSearch, CONFIG
    ),
    "relaxed": lambda: helper(
        crowded() + unsolved(60, 9, 9, 8, solvable=True), RelaxedSearch, CONFIG
    ),
    "vicinity, moves": lambda: vicinity(unsolved(10, 10, 10, 6, solvable=True), True),
    "vicinity, pushes": lambda: vicinity(unsolved(10, 10, 10, 6, solvable=True), False),
    "table, moves": lambda: table(tabulated(), True),
    "table, pushes": lambda: table(tabulated(), False),
    "solve, small": lambda: portfolio(small()),
    "solve, bred": lambda: portfolio(bred("bred")[:10]),
    "solve, slowest": lambda: portfolio_work(bred("slow")[:1]),
    "solve, slowest unsolvable": lambda: portfolio_work(bred("unsolvable")[1:2]),
    "solve, many boxes": lambda: portfolio(unsolved(6, 12, 12, 14, solvable=True)),
    "solve, fewest pushes": lambda: portfolio(unsolved(8, 11, 11, 8), optimal="pushes"),
    "solve, fewest moves": lambda: portfolio(unsolved(8, 10, 10, 5), optimal="moves"),
}


@pytest.mark.parametrize("name", RUNS)
def test_totals(name):
    totals = tuple(map(sum, zip(*RUNS[name](), strict=True)))
    assert totals == TOTALS[name], f'if the change is meant, pin "{name}": {totals}'
