"""The feature-space search, against naive searches."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random

import pytest

import sokoban
from sokoban._path import full_walk
from sokoban._search.config import CONFIG
from sokoban._search.fess.search import FeatureSearch, Workers
from sokoban._search.fess.settings import subsearch_settings
from sokoban._search.greedy.search import GreedySearch
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    PLENTY,
    WAREHOUSE,
    configured,
    open_room,
    orientations,
    run_to_end,
)


def finish(level, memory_limit=PLENTY, work=1_000_000):
    return run_to_end(FeatureSearch(level, CONFIG), work, memory_limit)


def unsolved_levels(*shape, **options):
    return [level for level in random_levels(*shape, **options) if "$" in level.tiles]


def positions_near_death(level, table, steps):
    """Yield the result of each push beside a random walk among the positions that are alive."""
    random = Random(0)
    for _ in range(steps):
        following = {move: level.apply(move) for move in level.legal_moves}
        yield from (after for move, after in following.items() if move.isupper())
        alive = [after for after in following.values() if not table.is_dead(after)]
        level = random.choice(alive or [level])


@pytest.mark.parametrize("shape", [(7, 7, 4), (6, 8, 5), (8, 8, 6)])
def test_deadlock_rules_leave_every_live_position_a_solution(shape):
    outcomes = Counter()
    for level in unsolved_levels(12, *shape, walls=0.25, solvable=True):
        table = sokoban.Table(level, "pushes")
        for position in set(positions_near_death(level, table, 300)):
            outcome, search = finish(position)
            outcomes[outcome] += 1
            if outcome == "solved":
                reference.replay(position, full_walk(position, search.pushes()))
            else:
                assert table.is_dead(position) or position.is_solved(), position
    assert min(outcomes["solved"], outcomes["gave-up"]) > 20


@pytest.mark.parametrize("shape", [(7, 7, 2), (6, 7, 3), (5, 8, 4), (3, 12, 1)])
def test_it_gives_up_only_on_levels_with_no_solution(shape):
    for level in unsolved_levels(40, *shape):
        outcome, search = finish(level)
        assert (outcome == "solved") == reference.is_solvable(level), level
        if outcome == "solved":
            reference.replay(level, full_walk(level, search.pushes()))


@pytest.mark.parametrize("shape", [(12, 12, 12), (9, 30, 20), (20, 20, 24)])
def test_levels_with_many_boxes(shape):
    for level in unsolved_levels(2, *shape, solvable=True):
        reference.replay(level, full_walk(level, finish(level)[1].pushes()))


def test_a_packing_order_is_found_in_every_orientation():
    for level in orientations(WAREHOUSE):
        _, search = finish(level)
        reference.replay(level, full_walk(level, search.pushes()))
        assert search.nodes < 2_000


def test_solve_brings_the_search_in():
    reference.replay(WAREHOUSE, sokoban.solve(WAREHOUSE).solution)


def test_the_size_of_a_slice_changes_nothing():
    searches = [finish(WAREHOUSE, work=work)[1] for work in (1, 100_000, 10**18)]
    assert len({(search.nodes, tuple(search.pushes())) for search in searches}) == 1


def test_every_memory_limit_is_kept():
    needed = finish(WAREHOUSE)[1].memory_used
    outcomes = {finish(WAREHOUSE, needed * part // 60)[0] for part in range(64)}
    assert outcomes == {"memory-limit", "solved"}


def test_it_declines_too_many_boxes():
    outcome, search = finish(open_room(50, 50, "@$.", *["*" * 40] * 26))
    assert (outcome, search.nodes, len(search.pushes())) == ("gave-up", 0, 0)


def test_seeds_give_different_solutions():
    found = set()
    for seed in range(4):
        _, search = run_to_end(FeatureSearch(WAREHOUSE, CONFIG, seed=seed), 10**6, PLENTY)
        found.add(full_walk(WAREHOUSE, search.pushes()))
    assert len(found) == 4
    for solution in found:
        reference.replay(WAREHOUSE, solution)


@pytest.mark.parametrize("side", [1, 9])
def test_the_player_ends_where_it_is_asked_to(side):
    level = sokoban.Level("###########|#   ###   #|# $  .    #|#@  ###   #|###########")
    ending = level.width + side
    outcome, search = run_to_end(FeatureSearch(level, CONFIG, endings=[ending]), 10**6, PLENTY)
    assert outcome == "solved"
    assert (level.apply(full_walk(level, search.pushes())).player[1] < 5) == (side < 5)


def workers_for(level, size):
    workers = Workers(size)
    return [FeatureSearch(level, CONFIG, workers=workers) for _ in range(size)]


@pytest.mark.parametrize("size", [2, 3, 4, 6])
def test_workers_solve_a_level_between_them(size):
    for level in orientations(WAREHOUSE):
        solved = next(each for each in cycle(workers_for(level, size)) if each.run(100_000, PLENTY))
        reference.replay(level, full_walk(level, solved.pushes()))


def test_workers_divide_the_subsearches():
    def course(search):
        search.run(3_000_000, PLENTY)
        return search.nodes

    assert len({course(workers_for(WAREHOUSE, size)[0]) for size in (1, 2, 4)}) == 3


def test_a_solution_outlives_the_worker_that_found_half_of_it():
    workers = workers_for(WAREHOUSE, 2)
    solved = next(search for search in cycle(workers) if search.run(100_000, PLENTY))
    workers.clear()
    reference.replay(WAREHOUSE, full_walk(WAREHOUSE, solved.pushes()))


def test_workers_run_at_the_same_time():
    def run(search):
        while not solutions:
            if search.run(20_000, PLENTY):
                solutions.append(search.pushes())

    for level in orientations(WAREHOUSE):
        solutions = []
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(run, workers_for(level, 6)))
        reference.replay(level, full_walk(level, solutions[0]))


def test_complete_workers_take_no_more():
    workers = Workers(1)
    FeatureSearch(WAREHOUSE, CONFIG, workers=workers)
    with pytest.raises(ValueError, match="complete"):
        FeatureSearch(WAREHOUSE, CONFIG, workers=workers)


def test_a_box_is_parked_on_a_large_board():
    puzzle = ["  @###", " $$  #", "#. .  ", "*#   #", "  #  #", "######"]
    hall = [row for tile in "$." for row in ("", "", "", f" {tile}      " * 10, "") * 2]
    level = open_room(80, 90, *puzzle, *hall)
    assert run_to_end(GreedySearch(level), 10**7, PLENTY)[0] == "gave-up"
    reference.replay(level, full_walk(level, finish(level)[1].pushes()))


@pytest.mark.parametrize("kind", CONFIG["fess"]["kinds"])
def test_every_source_runs_in_the_other_search_direction(kind):
    config = configured({"fess.kinds.*.at_most": {"boxes": 0}, f"fess.kinds.{kind}.at_most": {}})
    settings = subsearch_settings(WAREHOUSE, config)
    FeatureSearch(WAREHOUSE, config)  # It refuses more than it has room for.
    followers = [one for one in settings if one["source"] >= 0]
    assert followers
    for one in followers:
        assert settings[one["source"]]["search_dir"] != one["search_dir"]


def pushed(level, box, push):
    """Return the position after a push, to which the player must be able to walk."""
    walked = [level]
    for position in walked:
        if push in position.legal_moves and (after := position.apply(push)).player == box:
            return after
        walked += {position.apply(move) for move in position.legal_moves if move.islower()} - {
            *walked
        }
    raise AssertionError(f"{box} cannot be pushed {push}")


def test_an_opening_is_legal_and_leaves_the_search_as_it_was():
    count = 0
    for level in orientations(WAREHOUSE):
        asked, openings = FeatureSearch(level, CONFIG), set()
        while not asked.run(20_000, PLENTY):
            openings |= {tuple(asked.opening()) for _ in CONFIG["fess"]["subsearches"]}
        assert asked.pushes() == finish(level)[1].pushes()
        assert not asked.opening()
        for pushes in sorted(openings - {()})[:2]:
            position, count = level, count + 1
            for tile, direction in (divmod(push, 4) for push in pushes):
                position = pushed(position, divmod(tile, level.width), "ULDR"[direction])
    assert count > 8
