"""How many nanoseconds a unit of work takes in each search. Turns are fair while they are alike."""

from time import perf_counter

import pytest

from benchmarks.level_sets import generated, level_set
from sokoban._core import Search
from sokoban._search.fess.search import FeatureSearch
from sokoban._search.greedy.search import GreedySearch
from sokoban._search.relaxed.search import RelaxedSearch
from sokoban._search.wavefront.search import WavefrontSearch
from tests.search.test_greedy import scattered

TURN = 200_000


def crowded():
    return generated(16, 16, 10, boxes=24, style="rooms")


SEARCHES = {
    "guided": (lambda: level_set("slow"), lambda *board: Search(*board, "guided")),
    "abstraction": (lambda: level_set("slow"), lambda *board: Search(*board, "abstraction")),
    "moves": (lambda: level_set("slow"), lambda *board: Search(*board, "moves")),
    "wavefront": (lambda: generated(10, 10, 50, boxes=4, style="open"), WavefrontSearch),
    "fess": (lambda: level_set("slow") + crowded(), FeatureSearch),
    "relaxed": (crowded, RelaxedSearch),
    "greedy": (lambda: [scattered(128, 300, False)], GreedySearch),
}


@pytest.mark.benchmark(group="units of work")
@pytest.mark.parametrize("name", SEARCHES)
def test_nanoseconds_a_unit(benchmark, name):
    levels, make = SEARCHES[name]

    def full_turns(levels):
        seconds = []
        for level in levels:
            search = make(level.tiles.encode(), level.width)
            for _ in range(100):
                started = perf_counter()
                if search.run(TURN, 1 << 30):
                    break
                seconds.append(perf_counter() - started)
        return seconds

    seconds = benchmark(full_turns, levels())
    assert seconds
    benchmark.extra_info["ns a unit"] = round(1e9 * sum(seconds) / len(seconds) / TURN, 2)
