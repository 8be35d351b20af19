"""A fingerprint of the search. A refactoring leaves it alone; a tuning pins it again."""

import sokoban
from tests.process import ROOT
from tests.random_levels import random_levels
from tests.searching import STRATEGIES, search

NODE_TOTALS = {
    "guided": 843,
    "zoned": 480,
    "bfs": 24482,
    "pushes": 772,
    "moves": 8252,
    "pushes-moves": 2472,
    "moves-pushes": 8904,
    "bred": 10703,
}


def test_node_totals():
    levels = random_levels(30, 8, 8, 4, walls=0.15)
    totals = {name: sum(search(level, name).nodes for level in levels) for name in STRATEGIES}
    bred = sokoban.load(ROOT / "benchmarks" / "levels" / "bred.txt")[:10]
    totals["bred"] = sum(search(level).nodes for level in bred)
    assert totals == NODE_TOTALS, f"if the change is meant, NODE_TOTALS = {totals}"
