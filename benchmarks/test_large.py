"""Levels that are large but easy, which the delivery search solves."""

import pytest

import sokoban
from tests.search.test_greedy import scattered


@pytest.mark.benchmark(group="large, easy levels")
@pytest.mark.parametrize("pillars", [False, True], ids=["open", "pillars"])
@pytest.mark.parametrize(("size", "boxes"), [(50, 100), (256, 100), (256, 1000)])
def test_scattered_boxes(benchmark, size, boxes, pillars):
    result = benchmark(sokoban.solve, scattered(size, boxes, pillars))
    assert result
    benchmark.extra_info.update(pushes=result.pushes, moves=result.moves)
