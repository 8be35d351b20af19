"""No slice is long on any large board, so that limits and Ctrl-C are heeded at once."""

from itertools import pairwise
from random import Random

import pytest

import sokoban
from sokoban._core import PushSearch
from sokoban._limits import SLICE, Limits
from sokoban._path import walk_in_pieces
from sokoban._search.config import CONFIG
from sokoban._search.portfolio import optimal, satisficing
from sokoban._search.scheduler import Procedure
from sokoban.solver import solve_within
from tests.search.test_greedy import scattered
from tests.searching import PLENTY, open_room

MOST_WORK = 150_000_000  # A limit is kept to within 0.2 s.


def divided(size, boxes):
    """Every box goes round the end of one long wall, so every walk is long."""
    board = [[" "] * (size - 2) for _ in range(size - 2)]
    middle, columns = size // 2, size // 10
    for row in board[:-5]:
        row[middle] = "#"
    for box in range(boxes):
        row, gap = 1 + 2 * (box // columns), 3 + 2 * (box % columns)
        board[row][middle - gap], board[row][middle + gap] = "$", "."
    board[0][0] = "@"
    return open_room(size, size, *map("".join, board))


def winding(size):
    """One box, and a corridor that winds over the whole board."""
    wall = "#" * (size - 5)
    rows = [
        row for bend in range(size // 4 - 2) for row in ("", "", "", " " * 3 * (bend % 2) + wall)
    ]
    rows[1] = " @$"
    return open_room(size, size, *rows, "", ".".rjust(size // 2))


def pulled(size, boxes, walls):
    """Boxes and walls at random, with each target a few cells from its box."""
    random = Random(boxes)
    tiles = random.choices("# ", (walls, 1 - walls), k=(size - 2) ** 2)
    places = [at for at in range(1, len(tiles), 4) if 0 < at % (size - 2) < size - 5]
    places = random.sample(places, boxes)
    for place in places:
        tiles[place - 1 : place + 3] = " $ ."
    tiles[places[0] - 1] = "@"
    text = "".join(tiles)
    return open_room(
        size, size, *(text[at : at + size - 2] for at in range(0, len(text), size - 2))
    )


def closets(size):
    """Each box is in the door of a closet, so the floor falls into hundreds of regions."""
    count = (size - 3) // 3
    rows = ["", " " + "#*#" * count, " " + "# #" * count, " " + "#*#" * count]
    return open_room(size, size, "@$ .", *rows * ((size - 4) // 4))


BOARDS = {
    "scattered": lambda: scattered(256, 7000),
    "few on much floor": lambda: scattered(256, 16, pillars=True),
    "divided": lambda: divided(256, 1000),
    "winding": lambda: winding(256),
    "rubble": lambda: pulled(200, 900, 0.03),
    "crowded": lambda: pulled(64, 400, 0),
    "closets": lambda: closets(76),
}


def portfolios(level):
    yield Procedure(satisficing.find_solution, level, CONFIG)
    for objective in "pushes", "moves":
        portfolio = optimal.OptimalPortfolio(level, objective, CONFIG, True, "")
        yield Procedure(portfolio.stages, PushSearch(level, CONFIG, objective))


@pytest.mark.parametrize("name", BOARDS)
def test_the_work_of_a_slice_is_bounded(name):
    for search in portfolios(BOARDS[name]()):
        works = [0]
        while works[-1] < 250_000_000 and not search.run(SLICE, PLENTY):
            works.append(search.work)
        assert max(after - before for before, after in pairwise([*works, search.work])) < MOST_WORK


def test_one_box_needs_no_search_however_long_its_way():
    result = solve_within(winding(256), Limits(work_limit=2 * MOST_WORK), optimal="pushes")
    assert (result.status, result.lower_bound) == ("solved", result.pushes)


def test_long_walks_come_in_pieces():
    level = divided(64, 30)
    pushes = sokoban._path.list_pushes(level, sokoban.solve(level).solution)
    assert max(map(len, walk_in_pieces(level, pushes))) < 8 * level.width


def test_the_walks_end_at_the_time_limit_or_when_progress_says_so(monkeypatch):
    level, calls = divided(64, 30), []
    sokoban.solve(level, progress=calls.append)
    assert calls[-20:] == calls[-1:] * 20  # The search was over by then.
    last, calls = len(calls), []
    monkeypatch.setattr("sokoban._limits.perf_counter", lambda: 1e18 * (len(calls) > last - 10))
    result = sokoban.solve(level, time_limit=1, progress=calls.append)
    assert (result.status, result.solution, len(calls)) == ("time-limit", None, last - 9)
