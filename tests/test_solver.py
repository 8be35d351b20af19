"""`solve`: its arguments, and the searches that take turns in it."""

import pytest

import sokoban
from sokoban import _limits
from sokoban._core import Search
from sokoban._path import full_walk
from sokoban._search.portfolio import members
from sokoban._search.portfolio.members import portfolio
from tests import reference
from tests.random_levels import random_levels
from tests.searching import OPEN_ROOM


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("objective", [None, *reference.MEASURES])
def test_searches_that_take_turns_agree_with_the_reference(monkeypatch, objective, threads):
    monkeypatch.setattr(_limits, "SLICE", 2_000)  # So that even tiny levels need many turns.
    for level in random_levels(25, 6, 7, 3):
        result = sokoban.solve(level, optimal=objective, threads=threads)
        best = reference.best(level, objective or "pushes")
        assert result.status == ("solved" if best else "unsolvable"), repr(level)
        if best and objective:
            measure = reference.MEASURES[objective]
            assert measure(reference.replay(level, result.solution)) == measure(best), repr(level)
            assert (result.optimal, result.lower_bound) == (objective, measure(best)[0])


def test_each_mirrored_search_solves_the_level_itself():
    for level in sokoban.generate(rows=9, cols=12, boxes=6, count=5):
        *_, on_a_spare_thread, second, third = listed = members_for(level, threads=2)
        assert on_a_spare_thread.share > second.share == third.share
        for member in listed:
            search = member.make()
            assert search.run(1 << 40, 1 << 30) == "solved"
            reference.replay(level, full_walk(level, search.pushes()))


def members_for(level, threads=1):
    guided = Search(level.tiles.encode(), level.width, "guided")
    guided.run(0, 1 << 30)
    return portfolio(level, guided, guided.live_cells, threads)


def test_members_are_listed_as_they_join():
    tight, many_boxes = random_levels(1, 6, 7, 3) + random_levels(1, 9, 9, 7)
    for level in OPEN_ROOM, tight, many_boxes:
        times = [member.after for member in members_for(level)]
        assert times == sorted(times)
        assert times[0] == 0 < times[-1]


def test_a_late_member_joins_only_a_portfolio_that_lasts(monkeypatch):
    joined, make = [], members._feature_search
    monkeypatch.setattr(
        members, "_feature_search", lambda *board: joined.append(board) or make(*board)
    )
    monkeypatch.setattr(_limits, "SLICE", 1)
    assert sokoban.solve(OPEN_ROOM)
    assert not joined
    monkeypatch.setattr(members, "_WORK_BEFORE_HELP", 5)
    assert sokoban.solve(OPEN_ROOM)
    assert len(joined) == 1


def test_a_late_member_joins_at_once_when_the_others_have_left(monkeypatch):
    monkeypatch.setattr(_limits, "SLICE", 1)
    monkeypatch.setattr(members, "_GUIDED_MEMORY", 0)
    for level in random_levels(20, 6, 7, 3):
        assert bool(sokoban.solve(level)) == reference.is_solvable(level)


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
