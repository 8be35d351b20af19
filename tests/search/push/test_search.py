"""The compiled search against the reference, on boards of every shape and under every limit."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from sokoban import Level
from sokoban._core import PushSearch
from sokoban._search.config import CONFIG
from sokoban.level import trusted_level
from tests import reference
from tests.random_levels import random_levels
from tests.searching import (
    PLENTY,
    STRATEGIES,
    WIDE,
    check,
    check_every_strategy,
    objective_of,
    open_room,
    orientations,
    search,
    transposed,
)


@pytest.mark.parametrize(
    ("count", "height", "width", "boxes"),
    [(20, 8, 8, 1), (60, 6, 6, 2), (30, 7, 7, 2), (40, 6, 6, 3), (20, 6, 6, 4), (20, 5, 7, 5)],
)
def test_random_levels(count, height, width, boxes):
    levels = random_levels(count, height, width, boxes)
    for level in levels:
        check_every_strategy(level)
    assert {*map(reference.is_solvable, levels)} == {True, False}


def test_every_width_of_a_judges_board():
    """The levels are too large for the reference, but they were made to have a solution."""
    for width in range(3, 86):
        height = 256 // width
        walls = 0.15 if min(height, width) > 4 else 0
        (level,) = random_levels(1, height, width, 2, walls=walls, solvable=True)
        for strategy in ("guided", "pushes"):
            outcome = search(level, strategy)
            assert outcome.status == "solved", level
            reference.replay(level, outcome.solution)
            assert search(level, strategy, WIDE) == outcome


@pytest.mark.parametrize(
    ("stride", "length"), [(1, 64), (1, 65), (1, 129), (1, 257), (2, 33), (3, 22), (4, 17)]
)
def test_thin_boards(stride, length):
    for level in random_levels(
        1 if stride == 1 else 2, stride + 2, length + 2, 1, walls=0.03 * (stride - 1)
    ):
        check_every_strategy(level)


def with_tail(room, top, left, height, width):
    """Set a room in a larger board, with the player at the far end of a corridor that spans it.

    The corridor bends right outside the room's door, so it adds only its length to a solution.
    Return the level and that length. `top` and `left` are those of the room's wall, from 2.
    """
    tiles = [["#"] * (width + 2) for _ in range(height + 2)]
    for row, text in enumerate(room.rows, top):
        tiles[row][left : left + room.width] = text.replace("@", " ").replace("+", ".")
    door = left + 2
    tiles[top][door] = " "
    tiles[top - 1][1 : door + 1] = " " * door
    for row in tiles[1:-1]:
        row[1] = " "
    tiles[height][1:-1] = " " * (width - 1) + "@"
    length = (width - 1) + (height - top + 1) + (door - 1)
    return Level.from_rows(["".join(row) for row in tiles]), length


def with_porch(room):
    """Return what `with_tail` does, but with the player already at the bend."""
    top, *rows = str(room).replace("@", " ").replace("+", ".").split("\n")
    return Level.from_rows([top, f"##@{top[3:]}", f"## {top[3:]}", *rows])


ROOMS = [room for room in random_levels(40, 6, 6, 2, walls=0.1) if not room.is_solved()]
SIZES = [
    *[(8, stride) for stride in (6, 7, 8)],  # One word, to its last bit.
    *[(128 // stride, stride) for stride in range(6, 12)],  # Two words.
    *[(256 // stride, stride) for stride in range(6, 17)],  # Four words.
    *[(13, 10), (16, 12), (43, 6), (17, 16)],  # Three words, and five.
    *[(stride, stride) for stride in (17, 31, 32, 33, 63, 64, 65, 127, 128, 129)],
]


@pytest.mark.parametrize(("height", "width"), SIZES)
def test_every_stride_and_bitboard(height, width):
    random = Random(height * width)
    for room in random.sample(ROOMS, 3):
        top, left = random.randint(2, height - 6), random.randint(2, width - 4)
        level, walk = with_tail(room, top, left, height, width)
        level = random.choice([*orientations(level)])
        for strategy in STRATEGIES:
            best = reference.best(with_porch(room), objective_of(strategy))
            outcome = search(level, strategy)
            check(level, strategy, outcome, best and best._replace(moves=best.moves + walk))
            assert height * width > 256 or search(level, strategy, WIDE) == outcome


@pytest.mark.parametrize("stride", [63, 64, 65, 127, 128, 129])
def test_a_row_of_boxes_parts_a_wide_board(stride):
    """A flood that leaked round the end of a row or a word would find a way to the box."""
    rows = ["##@", *[" #".ljust(stride, "*")] * 2, "", " $."]
    closed = open_room(stride + 2, stride + 2, *rows)
    assert search(closed).status == "unsolvable"
    rows[1:3] = [" ".rjust(stride, "#")] * 2
    level = open_room(stride + 2, stride + 2, *rows)
    assert reference.replay(level, search(level, "moves").solution) == (2 * stride + 1, 1)


EDGE_SHAPES = {
    "one cell": "###|#@#|###",
    "no boxes": "#####|#@  #|#   #|#####",
    "starts solved": "####|#@*#|####",
    "one push": "#####|#@$.#|#####",
    "wrong side": "#####|#@.$#|#####",
    "ends on the start": "######|#+$  #|# ## #|#    #|######",
    "nowhere to step": "#####|#.#$#|##@##|#####",
    "no corners": " ### |#@$.#| ### ",
    "ragged, with floor outside": "  ####|###  #|#@$ .#  #|#  ###|####",
    "walled-off box on a target": "#######|#@$.#*#|#######",
    "walled-off box": "########|#@$..#$#|########",
    "walled-off target": "#######|#@$ #.#|#######",
    "walled-off puzzle": "#######|#@# $.#|#######",
    "decoration outside": "#####|#@$.#|#####|  * *",
    "full of boxes": "#####|#***#|#*@*#|#***#|#####",
    "boxed in": "#######|###.###|###$###|#.$@$.#|###$###|###.###|#######",
    "ring": "#######|#@ $ .#|# ### #|#. $  #|#######",
    "two boxes in a corridor": "########|#@$ $..#|########",
    "ends shut in": "#######|#.$@$.#|#######",
}


@pytest.mark.parametrize("board", EDGE_SHAPES.values(), ids=EDGE_SHAPES)
def test_edge_shapes(board):
    for level in orientations(Level(board)):
        check_every_strategy(level)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("length", "pushes"), [(85, 81), (1000, 996), (21_845, 3)])
def test_the_longest_corridors(strategy, length, pushes):
    walk = length - 4 - pushes
    level = open_room(3, length, "@" + " " * walk + "$".ljust(pushes) + ".")
    assert search(level, strategy).solution == "r" * walk + "R" * pushes
    assert search(transposed(level), strategy).solution == "d" * walk + "D" * pushes


@pytest.mark.parametrize("strategy", ["guided", "pushes", "moves-pushes"])
def test_the_largest_board(strategy):
    level = open_room(256, 256, "@", *[""] * 250, "$ ".rjust(254), "", ".".rjust(254))
    assert len(level.tiles) == 65_536
    counts = reference.replay(level, search(level, strategy).solution)
    assert strategy == "guided" or counts.pushes == 3


@pytest.mark.parametrize("count", [8, 9, 63, 64, 65, 128, 129, 255, 256, 257, 600])
def test_many_boxes(count):
    level = open_room(count + 2, 5, "@$.", *[" $."] * (count - 1))
    assert reference.replay(level, search(level).solution).pushes >= count


@pytest.mark.parametrize("count", [9, 64, 129, 300])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_many_boxes_of_which_few_matter(strategy, count):
    """Boxes on targets in niches are part of the search, but can never move."""
    niches = ["#### *"] * count
    for rows, best in [(["@ $ . ", "      "], (3, 2)), (["@$$.. "], None)]:
        level = open_room(len(rows) + count + 2, 8, *rows, *niches)
        check(level, strategy, search(level, strategy), best and reference.Counts(*best))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_any_memory_limit_gives_the_truth_or_says_so(strategy):
    limits = [0, *sorted({int(1.15**power) for power in range(110)})]
    for level in random_levels(6, 6, 7, 4, walls=0.1, seed=1):
        best = reference.best(level, objective_of(strategy))
        outcomes = [search(level, strategy, memory_limit=limit) for limit in limits]
        assert outcomes[1].status == "memory-limit"
        assert outcomes[-1].status != "memory-limit"
        for outcome in {*outcomes}:
            if outcome.status != "memory-limit":
                check(level, strategy, outcome, best)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_allocation_may_be_the_one_that_fails(strategy):
    level = Level("#######|#@ $ .#|#  $ .#|# $  .#|#######")
    best = reference.best(level, objective_of(strategy))
    counts = 1 << 19 if strategy == "novelty" else 0  # Of its groups of boxes.
    for limit in 0, *range(counts, counts + 80_000, 32):
        outcome = search(level, strategy, memory_limit=limit)
        if outcome.status != "memory-limit":
            check(level, strategy, outcome, best)
    assert outcome.status == "solved"


def test_a_verdict_stands_when_asked_again():
    core = PushSearch(Level("#####|#@$.#|#####"), CONFIG, "guided")
    assert [core.run(100_000, limit) for limit in (1, PLENTY)] == ["memory-limit"] * 2
    core = PushSearch(Level("#####|#@$.#|#####"), CONFIG, "guided")
    assert [core.run(100_000, limit) for limit in (PLENTY, 1)] == ["solved"] * 2


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_size_of_a_slice_changes_nothing(strategy):
    for level in random_levels(10, 7, 7, 4):
        assert search(level, strategy, work=1) == search(level, strategy)


def test_threads_do_not_disturb_each_other():
    jobs = [(level, strategy) for level in random_levels(15, 8, 8, 3) for strategy in STRATEGIES]
    with ThreadPoolExecutor(8) as pool:
        outcomes = [*pool.map(lambda job: search(*job, work=20_000), jobs)]
    assert outcomes == [search(*job) for job in jobs]


@pytest.mark.parametrize(
    ("tiles", "width", "message"),
    [
        (b"", 1, "no player"),
        (b"#$.#", 4, "no player"),
        (b"@$.", 0, "width"),
        (b"@$.", 2, "width"),
        (b"@".ljust(65_537), 1, "width"),
    ],
    ids=["empty", "no player", "no width", "ragged", "too large"],
)
def test_tiles_that_are_no_board_are_refused(tiles, width, message):
    with pytest.raises(ValueError, match=message):
        PushSearch(trusted_level(tiles.decode(), width), CONFIG, "guided")


def test_any_tiles_are_safe_to_search():
    """No `Level` is like these, with no outer walls and any pieces. They are for the sanitizers."""
    random = Random(0)
    statuses = set()
    for _ in range(300):
        height, width = random.randint(1, 5), random.randint(1, 5)
        tiles = bytearray(random.choices(b"      ##$.*@\0", k=height * width))
        tiles[random.randrange(len(tiles))] = random.choice(b"@+")
        level = trusted_level(tiles.decode(), width)
        statuses.add(PushSearch(level, CONFIG, random.choice(STRATEGIES)).run(10**8, PLENTY))
    assert statuses == {"solved", "unsolvable"}
