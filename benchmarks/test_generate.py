"""Generating levels on one core. `extra_info` has how many each round makes."""

import pytest

import sokoban
from sokoban.generator import STYLES

BOXOBAN = {"rows": 10, "cols": 10, "boxes": 4}
JUDGE = {"rows": 16, "cols": 16, "boxes": 5}


def measure(benchmark, count, **order):
    benchmark.extra_info["levels"] = count
    levels = benchmark.pedantic(lambda: list(sokoban.generate(count=count, **order)), rounds=3)
    assert len(set(levels)) == count


@pytest.mark.benchmark(group="generate 100 of 10x10, 4 boxes, 30 to 60 optimal moves")
@pytest.mark.parametrize("style", ["rubble", "rooms", "narrow"])
def test_bounded(benchmark, style):
    measure(benchmark, 100, **BOXOBAN, style=style, min_moves=30, max_moves=60)


@pytest.mark.benchmark(group="generate 100 of 10x10, 4 boxes, none on a target, 2 detours")
@pytest.mark.parametrize("style", ["rubble", "rooms", "narrow"])
def test_detours(benchmark, style):
    measure(benchmark, 100, **BOXOBAN, style=style, min_detours=2, max_on_target=0)


@pytest.mark.benchmark(group="100 of 10x10, 4 boxes, as difficult as Boxoban's hard levels")
def test_difficulty(benchmark):
    measure(benchmark, 100, **BOXOBAN, min_difficulty=100)


@pytest.mark.benchmark(group="100 of 10x10, 4 boxes, as difficult as Boxoban's hard levels")
def test_inspecting_them(benchmark):
    levels = list(sokoban.generate(**BOXOBAN, min_difficulty=100, count=100))
    assert min(benchmark(lambda: [sokoban.inspect(level).difficulty for level in levels])) >= 100


@pytest.mark.benchmark(group="generate 1,000 of 16x16, 5 boxes")
@pytest.mark.parametrize("style", STYLES)
def test_unbounded(benchmark, style):
    measure(benchmark, 1000, **JUDGE, style=style)


@pytest.mark.benchmark(group="generate 10 that cost more")
@pytest.mark.parametrize(
    "order",
    [
        pytest.param({"rows": 64, "cols": 64, "boxes": 100, "style": "rooms"}, id="large"),
        pytest.param({**BOXOBAN, "style": "open", "min_moves": 30, "max_moves": 60}, id="open"),
        pytest.param({**BOXOBAN, "min_moves": 80}, id="long"),
        pytest.param({**BOXOBAN, "min_moves": 20, "max_moves": 60, "spread": True}, id="spread"),
        pytest.param({**JUDGE, "hard": 20}, id="hard"),
    ],
)
def test_costly(benchmark, order):
    measure(benchmark, 10, **order)
