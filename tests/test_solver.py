"""`solve`: its arguments, and the searches that take turns in it."""

from collections import Counter

import pytest

import sokoban
import sokoban.solver  # Before any test patches the names that it imports.
from sokoban import _limits
from sokoban._limits import Limits
from sokoban._search.portfolio import satisficing
from sokoban.solver import solve_within
from tests import reference
from tests.process import ROOT
from tests.random_levels import random_levels
from tests.searching import OPEN_ROOM, WAREHOUSE, configured


@pytest.fixture
def hard_level():
    """Return a level that defeats the searches for few boxes, with ten more in a new room."""
    level = sokoban.load(ROOT / "benchmarks" / "levels" / "unsolvable.txt")[1]
    room = "", " " + " $" * 10, "", " " + " ." * 10, ""
    walled = [f"#{row:{level.width - 2}}#" for row in room]
    door = level.rows[-1][:2] + " " + level.rows[-1][3:]
    return sokoban.Level.from_rows([*level.rows[:-1], door, *walled, level.rows[-1]])


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("objective", [None, *reference.MEASURES])
def test_searches_that_take_turns_agree_with_the_reference(monkeypatch, objective, threads):
    monkeypatch.setattr("sokoban._search.portfolio.optimal.SLICE", 2_000)
    monkeypatch.setattr(_limits, "SLICE", 2_000)  # So that even tiny levels need many turns.
    for level in random_levels(25, 6, 7, 3):
        result = sokoban.solve(level, optimal=objective, threads=threads)
        best = reference.best(level, objective or "pushes")
        assert result.status == ("solved" if best else "unsolvable"), repr(level)
        if best and objective:
            measure = reference.MEASURES[objective]
            assert measure(reference.replay(level, result.solution)) == measure(best), repr(level)
            assert (result.optimal, result.lower_bound) == (objective, measure(best)[0])


@pytest.fixture
def joined(monkeypatch):
    """Return the list of each member that joins, with its seed and its number of searches."""

    def make(name, *arguments, make=satisficing._make):
        workers = make(name, *arguments)
        joined.append((name, arguments[-1], len(workers)))
        return workers

    joined = []
    monkeypatch.setattr(satisficing, "_make", make)
    return joined


def test_there_is_a_worker_for_each_thread(joined):
    sokoban.solve(WAREHOUSE, threads=5)
    assert ("fess", 0, 5) in joined


@pytest.mark.parametrize("threads", [2, 3, 9])
def test_threads_solve_a_level_with_many_boxes(threads):
    reference.replay(WAREHOUSE, sokoban.solve(WAREHOUSE, threads=threads).solution)


def test_a_search_that_fills_its_memory_starts_again_only_against_a_clock(joined, hard_level):
    def seeds():
        return [seed for name, seed, _ in joined if name == "fess"]

    def stop_at_the_third(nodes):
        if len(seeds()) == 4:
            raise KeyboardInterrupt

    assert sokoban.solve(hard_level, memory_limit=8 << 20).status == "memory-limit"
    assert seeds() == [0]
    with pytest.raises(KeyboardInterrupt):
        sokoban.solve(hard_level, memory_limit=8 << 20, time_limit=3600, progress=stop_at_the_third)
    assert seeds() == [0, 0, 1, 2]


def test_the_endgames_come_and_go_with_fess(joined, hard_level):
    config = configured()
    for kind in config["satisficing"].values():
        kind["endgames"] = {"share": 1, "after": 0, "memory": 1 << 30}
    solve_within(hard_level, Limits(memory_limit=4 << 20, work_limit=4e8), config=config)
    counts = Counter(name for name, _, _ in joined)
    assert counts["endgames"] >= counts["fess"] > 1


def test_a_search_with_no_room_to_work_does_not_start_again(hard_level):
    result = sokoban.solve(hard_level, memory_limit=1 << 20, time_limit=3600)
    assert result.status == "memory-limit"


@pytest.mark.parametrize(("after", "joins"), [(0, True), (10**9, False)])
def test_a_late_member_joins_only_a_portfolio_that_lasts(joined, after, joins):
    config = configured({"first_slice": 1, "satisficing.*.fess.after": after})
    assert solve_within(OPEN_ROOM, Limits(), config=config)
    assert (("fess", 0, 1) in joined) == joins


def test_a_late_member_joins_at_once_when_the_others_have_left():
    config = configured({"first_slice": 1, "satisficing.*.guided.memory": 0})
    for level in random_levels(20, 6, 7, 3):
        assert bool(solve_within(level, Limits(), config=config)) == reference.is_solvable(level)


def test_the_last_resort_decides_when_every_other_member_runs_out_of_memory(joined):
    names = ["guided", "novelty", "abstraction", "fess", "compact", "subproblems"]
    config = configured({"first_slice": 1}, {f"satisficing.small*.{n}*.memory": 0 for n in names})
    for level in random_levels(20, 6, 7, 3):
        assert bool(solve_within(level, Limits(), config=config)) == reference.is_solvable(level)
    assert ("deepening", 0, 1) in joined


def test_less_than_the_judges_memory_can_run_out():
    level = sokoban.load(ROOT / "benchmarks" / "levels" / "unsolvable.txt")[0]
    assert sokoban.solve(level, memory_limit=2 << 20, time_limit=60).status == "memory-limit"


@pytest.mark.parametrize("jobs", [None, 1])
@pytest.mark.parametrize(("given", "used"), [(None, 42 << 20), (1 << 30, 1 << 30)])
def test_a_level_of_the_judges_size_has_the_judges_memory_by_default(
    monkeypatch, jobs, given, used
):
    limits = []
    monkeypatch.setattr(Limits, "finish", lambda own, *_: limits.append(own.memory) or "time-limit")
    level = sokoban.load(ROOT / "benchmarks" / "levels" / "slow.txt")[0]
    if jobs:
        list(sokoban.solve_many([level], jobs=jobs, memory_limit=given))
    else:
        sokoban.solve(level, memory_limit=given)
    assert limits == [used]


def test_a_member_with_no_share_does_not_run(joined):
    config = configured({"first_slice": 1, "satisficing.*.fess.share": 0})
    solve_within(WAREHOUSE, Limits(work_limit=10**7), config=config)
    assert not joined


def test_a_limit_leaves_bounds_but_no_label():
    level = OPEN_ROOM
    result = sokoban.solve(level, optimal="moves", memory_limit=4 << 20)
    assert (result.status, result.solution, result.moves, result.optimal) == (
        "memory-limit",
        None,
        None,
        None,
    )
    assert 0 < result.lower_bound <= reference.replay(level, result.best_solution).moves


@pytest.mark.parametrize(
    ("level", "options", "message"),
    [
        ("#####|#@$.#|#####", {}, "expected a Level, not str"),
        (OPEN_ROOM, {"memory_limit": "50M"}, "a number of bytes"),
        (OPEN_ROOM, {"time_limit": -1}, "0 or more"),
        (OPEN_ROOM, {"threads": 0}, "at least 1"),
        (OPEN_ROOM, {"optimal": "steps"}, "optimal must be"),
    ],
)
def test_solve_names_a_wrong_argument(level, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sokoban.solve(level, **options)
