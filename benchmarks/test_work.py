"""How many nanoseconds a unit of work takes in each search. Turns are fair while they are alike."""

from functools import partial
from time import process_time

import pytest

import sokoban
from benchmarks.level_sets import generated, level_set
from sokoban._core import PushSearch
from sokoban._search.compact.search import CompactSearch
from sokoban._search.config import CONFIG
from sokoban._search.decomposition.subproblems import refute
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.greedy.search import GreedySearch
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban._search.scheduler import Procedure
from sokoban._search.vicinity.search import VicinitySearch
from sokoban._search.wavefront.search import WavefrontSearch
from tests.search.test_greedy import scattered

WORK = 20_000_000


def crowded():
    return generated(16, 16, 10, boxes=24, style="rooms")


def pushing(strategy):
    return partial(PushSearch, config=CONFIG, strategy=strategy)


def near_a_solution(level):
    return VicinitySearch(level, sokoban.solve(level).solution, True, 100, 2, False)


SEARCHES = {
    **{
        name: (lambda: level_set("slow"), pushing(name))
        for name in ("guided", "novelty", "abstraction", "moves")
    },
    "compact": (lambda: level_set("slow"), CompactSearch),
    "pushes": (crowded, pushing("pushes")),
    "wavefront": (
        lambda: generated(10, 10, 50, boxes=4, style="open"),
        partial(WavefrontSearch, config=CONFIG),
    ),
    "fess": (lambda: level_set("slow") + crowded(), partial(FeatureSearch, config=CONFIG)),
    "relaxed": (crowded, partial(RelaxedSearch, config=CONFIG)),
    "greedy": (lambda: [scattered(128, 300, False)], GreedySearch),
    "vicinity": (crowded, near_a_solution),
    "subproblems": (lambda: level_set("slow"), lambda level: Procedure(refute, level, CONFIG)),
}


@pytest.mark.benchmark(group="units of work")
@pytest.mark.parametrize("name", SEARCHES)
def test_nanoseconds_a_unit(benchmark, name):
    levels, make = SEARCHES[name]

    def run(searches):
        started = process_time()
        for search in searches:
            search.run(WORK, 1 << 30)
        return 1e9 * (process_time() - started) / sum(search.work for search in searches)

    nanoseconds = benchmark.pedantic(run, setup=lambda: (([*map(make, levels())],), {}))
    benchmark.extra_info["ns a unit"] = round(nanoseconds, 2)
