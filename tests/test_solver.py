"""`solve`: its arguments, and the searches that take turns in it."""

import pytest

import sokoban
import sokoban.solver  # Before any test patches the names that it imports.
from sokoban import _limits
from sokoban._core import Search
from sokoban._search.portfolio import members
from sokoban._search.portfolio.members import portfolio
from tests import reference
from tests.process import ROOT
from tests.random_levels import random_levels
from tests.searching import OPEN_ROOM, WAREHOUSE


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
    monkeypatch.setattr(_limits, "SLICE", 2_000)  # So that even tiny levels need many turns.
    for level in random_levels(25, 6, 7, 3):
        result = sokoban.solve(level, optimal=objective, threads=threads)
        best = reference.best(level, objective or "pushes")
        assert result.status == ("solved" if best else "unsolvable"), repr(level)
        if best and objective:
            measure = reference.MEASURES[objective]
            assert measure(reference.replay(level, result.solution)) == measure(best), repr(level)
            assert (result.optimal, result.lower_bound) == (objective, measure(best)[0])


def test_a_team_has_a_search_for_each_thread():
    level = random_levels(1, 9, 9, 7)[0]
    assert max(len(member.make()) for member in members_for(level, threads=5)) == 5


@pytest.mark.parametrize("threads", [2, 3, 9])
def test_threads_solve_a_level_with_many_boxes(threads):
    reference.replay(WAREHOUSE, sokoban.solve(WAREHOUSE, threads=threads).solution)


def test_a_search_that_fills_its_memory_starts_again_only_against_a_clock(monkeypatch, hard_level):
    seeds, make = [], members._feature_team
    monkeypatch.setattr(
        members, "_feature_team", lambda *team: seeds.append(team[-1]) or make(*team)
    )
    assert sokoban.solve(hard_level, memory_limit=8 << 20).status == "memory-limit"
    assert seeds == [0]

    def stop_at_the_third(nodes):
        if len(seeds) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sokoban.solve(hard_level, memory_limit=8 << 20, time_limit=3600, progress=stop_at_the_third)
    assert seeds == [0, 0, 1, 2]


def test_a_search_with_no_room_to_work_does_not_start_again(hard_level):
    result = sokoban.solve(hard_level, memory_limit=1 << 20, time_limit=3600)
    assert result.status == "memory-limit"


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
    joined, make = [], members._feature_team
    monkeypatch.setattr(
        members, "_feature_team", lambda *board: joined.append(board) or make(*board)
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
