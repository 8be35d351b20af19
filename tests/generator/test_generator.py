"""`generate`: valid levels, true bounds, separate splits, and the same bytes every time."""

import pickle
from functools import cache
from hashlib import sha256
from heapq import heappop, heappush
from itertools import combinations, count, islice, permutations

import pytest

import sokoban
from sokoban import GenerationError, InputError, Level, generate, inspect
from sokoban.errors import SokobanWarning
from sokoban.generator import SPLITS, STYLES, attempt, split_of
from sokoban.generator.reverse_play.levels import manhattan_matching
from sokoban.solver import solve_within
from tests import reference

TINY = {"rows": 6, "cols": 6, "boxes": 1}
SMALL = {"rows": 7, "cols": 7, "boxes": 2}
BOXOBAN = {"rows": 10, "cols": 10, "boxes": 4}


def assert_sound(level, rows, cols, boxes):
    assert Level(str(level)) == level
    assert (level.height, level.width, len(level.boxes)) == (rows, cols, boxes)
    assert reference.replay(level, level.solution).pushes > 0
    assert not level.is_solved()


def puzzle(level):
    """Stand for a level and its turned or mirrored copies, without the package's help."""
    floor, targets, (player, boxes) = reference.parse(level)
    region = [player]
    for row, column in region:
        beside = {(row + down, column + right) for down, right in reference.STEPS.values()}
        region += (beside & floor) - boxes - set(region)
    parts, forms = [floor, targets, boxes, region], set()
    for turn in range(8):
        parts = [[(c, r) if turn % 2 else (-r, c) for r, c in part] for part in parts]
        top, left = map(min, zip(*parts[0], strict=True))
        forms.add(tuple(frozenset((r - top, c - left) for r, c in part) for part in parts))
    return frozenset(forms)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("rows", "cols", "boxes"),
    [(5, 5, 1), (5, 5, 5), (3, 85, 5), (64, 4, 5), (8, 8, 16), (16, 16, 5), (32, 32, 30)],
)
def test_levels_are_valid_and_come_with_a_solution(style, rows, cols, boxes):
    for level in generate(rows=rows, cols=cols, boxes=boxes, style=style, count=5):
        assert_sound(level, rows, cols, boxes)
        assert level.optimal is level.fewest_moves is level.fewest_pushes is None


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("rows", "cols", "boxes"), [(3, 5, 1), (5, 5, 7), (3, 2000, 2)])
def test_extreme_boards(style, rows, cols, boxes):
    (level,) = generate(rows=rows, cols=cols, boxes=boxes, style=style, count=1)
    assert_sound(level, rows, cols, boxes)


def test_no_seed_fails():
    for seed in [*range(1000), -1, 10**5000]:
        assert_sound(next(generate(**SMALL, seed=seed)), **SMALL)


@pytest.mark.parametrize("style", STYLES)
def test_few_boxes_start_on_targets(style):
    levels = generate(**BOXOBAN, style=style, count=100)
    assert sum("*" in level.tiles for level in levels) < 20


@pytest.mark.parametrize(
    ("bounds", "objective"),
    [
        ({"min_moves": 12, "max_moves": 16}, "moves"),
        ({"min_moves": 9, "max_moves": 9}, "moves"),
        ({"max_moves": 3}, "moves"),
        ({"min_moves": 30}, "moves"),
        ({"min_pushes": 5, "max_pushes": 6}, "pushes"),
        ({"min_pushes": 10}, "pushes"),
        ({"min_moves": 15, "max_pushes": 5}, "moves"),
        ({"max_moves": 15, "optimal": "pushes-moves"}, "pushes-moves"),
        ({"min_pushes": 5, "optimal": "moves-pushes"}, "moves-pushes"),
        ({"optimal": "pushes"}, "pushes"),
        ({"min_moves": 10, "max_moves": 20, "hard": 2}, "moves"),
        ({"optimal": "moves", "hard": 2}, "moves"),
    ],
    ids=str,
)
def test_bounds_and_proofs_agree_with_the_reference(bounds, objective):
    for level in generate(**SMALL, **bounds, count=6):
        assert level.optimal == objective
        counts = reference.replay(level, level.solution)
        assert reference.MEASURES[objective](counts) == reference.optimum(level, objective)
        for measure in "moves", "pushes":
            proved = getattr(level, f"fewest_{measure}")
            if objective.startswith(measure) or any(measure in name for name in bounds):
                assert (proved,) == reference.optimum(level, measure)
                assert bounds.get(f"min_{measure}", 1) <= proved
                assert proved <= bounds.get(f"max_{measure}", proved)
            else:
                assert proved is None


def test_solutions_longer_than_any_scramble_are_reached():
    for level in generate(**BOXOBAN, min_moves=100, split="train", count=2):
        assert_sound(level, **BOXOBAN)
        assert sokoban.solve(level, optimal="moves").moves >= 100
        assert split_of(level) == "train"


def test_splits_never_overlap_and_no_level_repeats():
    sets = {split: set() for split in SPLITS}
    for seed, style in enumerate(STYLES):
        for split in SPLITS:
            levels = list(generate(**TINY, style=style, split=split, seed=seed, count=25))
            assert {split_of(level) for level in levels} == {split}
            puzzles = set(map(puzzle, levels))
            assert len(puzzles) == 25
            sets[split] |= puzzles
    assert not any(first & second for first, second in combinations(sets.values(), 2))


def test_no_position_of_a_game_is_in_another_split():
    for level in generate(**TINY, split="test", count=30):
        moves = level.solution
        assert {split_of(level.apply(moves[:end])) for end in range(len(moves) + 1)} == {"test"}


def test_the_split_ignores_what_the_canonical_form_does():
    for level in generate(**SMALL, count=30):
        rows = [row[::-1] for row in level.rows]
        assert split_of(Level.from_rows([*rows, "#*# #", "#####"])) == split_of(level)


def manhattan(level):
    boxes = list(level.boxes)
    return min(
        sum(abs(r - y) + abs(c - x) for (r, c), (y, x) in zip(boxes, targets, strict=True))
        for targets in permutations(level.targets)
    )


def test_the_manhattan_matching_is_the_least():
    for level in generate(rows=(5, 12), cols=(5, 12), boxes=(1, 5), style="rubble", count=150):
        assert manhattan_matching(level.tiles.encode(), level.width) == manhattan(level)


@pytest.mark.parametrize(
    "more",
    [
        {"min_detours": 0},
        {"min_detours": 2, "max_on_target": 0},
        {"min_detours": 4},
        {"min_detours": 1, "max_moves": 20},
        {"min_detours": 1, "max_on_target": 0, "hard": 2},
    ],
    ids=str,
)
def test_detours_agree_with_the_reference(more):
    for level in generate(**SMALL, **more, count=3 if more["min_detours"] > 2 else 8):
        assert_sound(level, **SMALL)
        (pushes,) = reference.optimum(level, "pushes")
        assert 2 * level.detours == pushes - manhattan(level) >= 2 * more["min_detours"]
        assert level.on_target == len(level.boxes & level.targets) <= more.get("max_on_target", 1)
    assert next(generate(**SMALL, min_moves=5)).detours is None


@pytest.mark.parametrize(
    ("least", "most", "more"),
    [
        (None, 20, {}),
        (0, 20, {"min_pushes": 4}),
        (40, 45, {"optimal": "pushes"}),
        (90, None, {"min_detours": 1}),
        (40, 60, {"hard": 1}),
    ],
    ids=str,
)
def test_difficulty_is_bounded_as_inspect_rates_it(least, most, more):
    for level in generate(**SMALL, **more, min_difficulty=least, max_difficulty=most, count=5):
        assert_sound(level, **SMALL)
        assert (least or 0) <= level.difficulty == inspect(level).difficulty <= (most or 1000)
    assert next(generate(**SMALL, min_pushes=5)).difficulty is None


@pytest.mark.parametrize(
    "more", [{"min_difficulty": -1}, {"max_difficulty": 9, "min_difficulty": 10}, {"edge": True}]
)
def test_an_impossible_difficulty_is_refused(more):
    with pytest.raises(InputError):
        generate(**SMALL, **{"max_difficulty": 50, **more})


@pytest.mark.parametrize(
    ("most", "more"), [(0, {"max_pushes": 6}), (1, {"max_pushes": 6}), (0, {"boxes": 7, "hard": 2})]
)
def test_boxes_on_targets_are_bounded(most, more):
    order = {"rows": 7, "cols": 7, "boxes": 4, "count": 8, **more}
    assert max(level.on_target for level in generate(**order)) > most
    assert max(level.on_target for level in generate(**order, max_on_target=most)) <= most


@pytest.mark.parametrize(("measure", "least", "most"), [("moves", 3, 22), ("pushes", 1, 8)])
def test_a_spread_has_every_length_once_before_any_twice(measure, least, most):
    order = {**SMALL, f"min_{measure}": least, f"max_{measure}": most, "spread": True}
    size = most - least + 1
    levels = list(generate(**order, count=2 * size, split="train"))
    lengths = [reference.optimum(level, measure)[0] for level in levels[:size]]
    assert sorted(lengths) == [*range(least, most + 1)]
    assert max(lengths[:5]) - min(lengths[:5]) > size / 2
    assert [getattr(level, f"fewest_{measure}") for level in levels] == 2 * lengths
    assert {split_of(level) for level in levels} == {"train"}
    assert list(generate(**order, count=5, split="train", jobs=2)) == levels[:5]


def test_a_spread_names_the_length_that_it_cannot_find():
    levels = generate(**TINY, min_moves=5, max_moves=500, spread=True, max_tries=100)
    assert next(levels).fewest_moves == 5
    with pytest.raises(GenerationError, match=r"none of 3\d\d moves found in 100 tries"):
        next(levels)


def test_exclude_keeps_out_mirrored_and_decorated_copies():
    levels = list(generate(**TINY, count=60))
    copies = [Level.from_rows([f"##{row[::-1]}" for row in level.rows]) for level in levels[::2]]
    assert list(generate(**TINY, count=30, exclude=iter(copies))) == levels[1::2]


PINNED = [
    ({**BOXOBAN, "min_detours": 2, "max_on_target": 0}, "b4b3081f08f5"),
    ({**SMALL, "min_moves": 5, "max_moves": 25, "spread": True}, "f6a143fd1b0a"),
    ({"rows": 16, "cols": 16, "boxes": 5, "style": "open"}, "295fd55672e6"),
    ({"rows": 9, "cols": 20, "boxes": 5, "style": "rubble", "split": "test"}, "d4accb1d1e6b"),
    ({"rows": 32, "cols": 32, "boxes": 20, "style": "rooms"}, "80754e20b9b7"),
    ({**BOXOBAN, "min_moves": 30, "max_moves": 60}, "3e377aa71da7"),
    ({**SMALL, "min_pushes": 12}, "4c9ced341772"),
]


def digest(levels):
    return sha256("|".join(level.tiles for level in levels).encode()).hexdigest()[:12]


@cache
def pinned(number):
    return list(generate(**PINNED[number][0], seed=7, count=20))


@pytest.mark.parametrize("number", range(len(PINNED)))
def test_published_sets_never_change(number):
    order, expected = PINNED[number]
    assert digest(pinned(number)) == expected
    assert list(generate(**order, seed=7, count=4, jobs=2)) == pinned(number)[:4]


@pytest.mark.parametrize(("number", "count"), [(5, 20), (6, 4)])
def test_boards_do_not_depend_on_which_optimum_the_solver_finds(number, count, monkeypatch):
    def solve(level, limits, optimal):
        other = {"moves": "moves-pushes", "pushes": "pushes-moves"}[optimal]
        return solve_within(level, limits, optimal=other)

    expected = pinned(number)[:count]
    monkeypatch.setattr(attempt, "solve_within", solve)
    assert list(generate(**PINNED[number][0], seed=7, count=count)) == expected


def test_a_larger_count_extends_a_smaller_and_seeds_differ():
    levels = list(generate(**BOXOBAN, count=30))
    assert list(islice(generate(**BOXOBAN), 10)) == levels[:10]
    assert not set(levels) & set(generate(**BOXOBAN, count=30, seed=1))
    assert list(generate(**BOXOBAN, count=0)) == []


def test_a_generated_level_is_a_level_and_pickles_whole():
    _, level = generate(**SMALL, count=2, optimal="moves")
    copy = pickle.loads(pickle.dumps(level))
    assert {copy} == {Level(str(level))}
    assert (copy.title, copy.solution, copy.optimal) == ("2", level.solution, "moves")
    assert (copy.fewest_moves, copy.fewest_pushes) == (len(level.solution), None)
    with pytest.raises(AttributeError):
        level.solution = ""


def bfs_nodes(level):
    return sokoban.solve(level, method="bfs").nodes


def greedy_nodes(level):
    """Count the positions of a best-first search over steps, by each box's nearest target."""
    floor, targets, start = reference.parse(level)
    queue, seen = [(1, 0, start)], {start}
    while (best := heappop(queue))[0] and len(seen) < 5000:
        for after in filter(None, (reference.step(floor, best[2], way) for way in "uldr")):
            if after not in seen:
                seen.add(after)
                far = sum(min(abs(r - y) + abs(c - x) for y, x in targets) for r, c in after[1])
                heappush(queue, (far, len(seen), after))
    return len(seen)


@pytest.mark.parametrize(
    ("against", "measures"),
    [("plain", [bfs_nodes, greedy_nodes]), ("auto", [lambda level: sokoban.solve(level).nodes])],
)
def test_hard_levels_take_longer_and_repeat(against, measures):
    order = {"rows": 10, "cols": 10, "boxes": 3, "count": 3, "split": "train"}
    plain, bred = list(generate(**order)), list(generate(**order, hard=30, against=against))
    for level in bred:
        assert_sound(level, 10, 10, 3)
        assert split_of(level) == "train"
    for nodes in measures:
        assert sum(map(nodes, bred)) > 3 * sum(map(nodes, plain))
    assert list(generate(**order, hard=30, against=against, jobs=2)) == bred


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"boxes": 24}, "24 boxes do not fit"),
        ({"boxes": 0}, "boxes must be at least 1"),
        ({"rows": 4, "cols": 4}, "no room for a push"),
        ({"rows": 2, "cols": 50}, "no room for a push"),
        ({"rows": 10**30}, "too large"),
        ({"min_moves": 9, "max_moves": 8}, "at least 9 moves and at most 8"),
        ({"min_pushes": 9, "max_moves": 8}, "9 pushes in at most 8 moves"),
        ({"max_pushes": 0}, "must be at least 1"),
        ({"min_moves": -1}, "must be at least 0"),
        ({"min_detours": -1}, "min_detours must be at least 0"),
        ({"max_on_target": -1}, "max_on_target must be at least 0"),
        ({"min_detours": 2, "max_on_target": 0, "max_moves": 5}, "the least is 6"),
        ({"min_detours": 1, "max_pushes": 1}, "has 1 push:"),
        ({"min_detours": 2, "min_pushes": 4, "max_pushes": 9, "spread": True}, "the least is 5"),
        ({"min_moves": 5, "spread": True}, "between a least and a most"),
        ({"edge": True, "max_on_target": 0}, "edge cases cannot"),
        ({"count": -1}, "count must be"),
        ({"style": "maze"}, "style must be one of .*, not 'maze'"),
        ({"split": "val"}, "one of train, valid, test"),
        ({"optimal": True}, "optimal must be one of"),
    ],
    ids=str,
)
def test_an_impossible_request_is_refused_at_the_call(change, message):
    with pytest.raises(InputError, match=message):
        generate(**SMALL | change)


def test_a_path_is_not_taken_for_levels():
    with pytest.raises(TypeError, match=r"sokoban\.stream"):
        generate(**SMALL, exclude="train.xsb")
    with pytest.raises(TypeError, match="expected a Level, not str"):
        generate(**SMALL, exclude=["train.xsb"])


def test_running_out_of_levels_keeps_those_made():
    levels = generate(rows=3, cols=5, boxes=1, max_tries=50)
    assert next(levels).canonical() == Level("#####|#@$.#|#####").canonical()
    with pytest.raises(GenerationError, match=r"none found in 50 tries.*max_tries"):
        next(levels)
    with pytest.raises(GenerationError, match="none found in 50 tries"):
        next(generate(**BOXOBAN, min_moves=10**30, max_tries=50))
    with pytest.raises(GenerationError, match="none found in 5 tries"):
        next(generate(**BOXOBAN, min_detours=10**30, max_on_target=10**30, max_tries=5))


SOME_ARE_HARD = {"rows": 14, "cols": 14, "boxes": 5, "optimal": "moves"}


@pytest.mark.parametrize("limit", [{"time_limit": 0.005}, {"memory_limit": 300_000}], ids=str)
def test_a_candidate_that_is_too_hard_is_skipped_alike_on_any_machine(limit, monkeypatch):
    def made(**more):
        with pytest.warns(SokobanWarning, match="too hard to prove"):
            return list(generate(**SOME_ARE_HARD, **limit, count=5, **more))

    levels = made()
    unlimited = generate(**SOME_ARE_HARD, count=40)
    assert all(level in unlimited for level in levels)  # In order, as `in` uses it up.
    assert levels != list(generate(**SOME_ARE_HARD, count=5))
    assert made(jobs=3) == levels
    for module in "_limits", "solver", "generator.attempt":
        monkeypatch.setattr(f"sokoban.{module}.perf_counter", count(step=100).__next__)
    assert made() == levels


@pytest.mark.filterwarnings("ignore::sokoban.errors.SokobanWarning")
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("option", ["time_limit", "memory_limit"])
def test_a_request_whose_every_candidate_is_too_hard_ends(option, jobs):
    with pytest.raises(GenerationError, match="21 candidates met the") as caught:
        next(
            generate(
                rows=14, cols=14, boxes=9, style="open", optimal="moves", jobs=jobs, **{option: 0}
            )
        )
    assert caught.value.option == option


def test_a_small_machine_does_not_change_the_boards(monkeypatch):
    monkeypatch.setattr("sokoban._limits.Limits._machine_default", 300_000)
    with pytest.raises(GenerationError, match="this machine's memory"):
        list(generate(**SOME_ARE_HARD, count=12))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("bounds", [{}, {"min_moves": 10}, {"optimal": "pushes"}], ids=str)
def test_breeding_ends_at_the_time_limit_with_the_hardest_so_far(bounds, jobs):
    with pytest.warns(SokobanWarning, match="cut a level's breeding short"):
        levels = list(generate(**SMALL, **bounds, hard=10**9, time_limit=0.02, count=2, jobs=jobs))
    for level in levels:
        assert_sound(level, **SMALL)
        assert bool(level.optimal) == bool(bounds)


def test_a_large_level_can_be_cancelled_while_it_is_made():
    def cancel(nodes):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(generate(rows=64, cols=64, boxes=200, progress=cancel))
