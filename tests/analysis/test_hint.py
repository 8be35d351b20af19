import itertools
import json
from functools import cache
from random import Random

import pytest

from sokoban import Hint, IllegalMoveError, Level, Result, hint, solve
from sokoban.analysis import hints, oracle
from sokoban.moves import count_pushes
from sokoban.replay import replay
from tests import reference
from tests.process import run
from tests.random_levels import random_levels

BACK = "#######\n#.@$  #\n###   #\n#######\n"
LARGE = "\n".join(
    ["#" * 16, *(f"#{row:14}#" for row in ["@", " $ $ $ $ $", *[""] * 10, " .....", ""]), "#" * 16]
)
DEAD = "dead: no solution is left from this position"
CORNERED = "move 2 (right) lost the game; the box at row 2, column 6 can reach no target"
JUDGE = "1\n4 7\n#######\n#.ox  #\n###   #\n#######\n"


def follow(level, game=""):
    """Make the first push of one hint after another, and return the whole game."""
    for _ in range(300):
        found = hint(level, game, time_limit=None)
        if not found.moves:
            return game if found.status == "solved" else None
        game += found.moves
    pytest.fail(f"the hints go round in circles in\n{level}")


@pytest.mark.usefixtures("_either_oracle")
def test_hints_finish_with_the_fewest_pushes_or_say_dead():
    random = Random(0)
    for level in random_levels(40, 7, 7, 2):
        position, begun = replay(level, "".join(random.choices("lurd", k=6)), lenient=True)
        game, best = follow(level, begun), reference.optimum(position, "pushes")
        if best is None:
            assert game is None
        else:
            assert reference.replay(level, game).pushes == count_pushes(begun) + best[0]


@pytest.mark.usefixtures("_no_tables")
def test_hints_end_although_every_fresh_plan_leads_away(monkeypatch):
    """Between two positions, each one's plan starts with a push to the other."""
    level = Level("#########|#       #|#  $   .#|#   @   #|#########")

    @cache
    def wayward(position):
        ((_, column),) = position.boxes
        tries = (itertools.product("lurd", repeat=length) for length in range(1, 7))
        for moves in map("".join, itertools.chain.from_iterable(tries)):
            after, made = replay(position, moves, lenient=True)
            if after.boxes == {(2, 4 if column == 3 else 3)}:
                return Result("solved", made + solve(after, optimal="pushes").solution, 0, 0)
        return solve(position, optimal="pushes")

    monkeypatch.setattr(hints, "_plan", lambda oracle, position, limits: wayward(position))
    for game in ["", "uL", "uLulldR", "uLulldRurrdL", "uLulldRR"]:
        reference.replay(level, follow(level, game))


def test_hints_without_proofs(monkeypatch):
    monkeypatch.setattr(hints, "USUAL_LIMITS", oracle.counted_limits(0))
    level = Level(LARGE)
    reference.replay(level, follow(level, "rrrDD"))


@pytest.mark.usefixtures("_no_tables")
def test_hints_follow_the_shortest_saved_solution_where_searches_fail(monkeypatch):
    monkeypatch.setattr(oracle, "solve_within", lambda *_, **__: Result("time-limit", None, 0, 0))
    level = Level("########|#      #|#.@$   #|###    #|########")
    saved = ["x", "uu", "R", "RRurrd4L", "urrd2L"]
    assert hint(level).status == "time-limit"
    assert hint(level, solutions=saved[:4]).pushes_left == 6
    assert hint(level, "udR", solutions=saved[:4])[:2] == ("solvable", "R")
    assert hint(level, solutions=saved).pushes_left == 2


def test_the_command_uses_the_solution_in_the_file():
    saved = f"{LARGE}\nSolution\n{solve(Level(LARGE)).solution}\n"
    assert run("hint", "-", "--memory-limit", "1K", stdin=saved).returncode == 0


@pytest.mark.parametrize(
    ("board", "words", "status", "line"),
    [
        (BACK, [], 0, "push the box at row 2, column 4 right (4 pushes to go): R"),
        (BACK, ["--after", "r"], 0, "push the box at row 2, column 5 left (3 pushes to go): drruL"),
        (BACK, ["--after", "Rd2ru3L"], 0, "solved: every box is on a target"),
        (BACK, ["--after", "RR"], 1, f"{DEAD}\n{CORNERED}"),
        (BACK, ["--after", "D", "--notation", "wasd"], 0, "(3 pushes to go): SDDWA"),
        (JUDGE, ["--after", "D"], 0, "(3 pushes to go): SDDWA"),
        (JUDGE, ["--after", "R", "--notation", "lurd"], 0, "(3 pushes to go): drruL"),
        (f"{LARGE}\n\n{BACK}", ["--level", 2], 0, "(4 pushes to go): R"),
        (LARGE, ["--after", "rrdL"], 1, "the box at row 3, column 2 can reach no target"),
        (LARGE, ["--memory-limit", "1K"], 3, "no hint: out of memory"),
    ],
)
def test_command(board, words, status, line):
    done = run("hint", "-", *words, stdin=board)
    assert (done.returncode, done.stderr) == (status, "")
    assert done.stdout.endswith(f"{line}\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--after", "u"], "move 1 (up) walks into a wall"),
        (["--after", "W"], "move 1 is 'W', which is not in LURD"),
        (["--level", 2], "no level 2"),
    ],
)
def test_bad_input(words, cause):
    done = run("hint", "-", *words, stdin=BACK)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_api_gives_the_push_or_the_loss():
    level = Level(BACK)
    assert hint(level, "D", notation="wasd") == Hint("solvable", "drruL", (1, 4), "left", 3, True)
    assert hint(level, "RdrruLLL") == Hint("solved", pushes_left=0, is_fewest=True)
    assert hint(level, "RRd") == Hint(
        "dead", reason=CORNERED, dead_after=2, losing_move=2, stuck=((1, 5),)
    )
    with pytest.raises(IllegalMoveError):
        hint(level, "u")
    with pytest.raises(TypeError, match="expected a Level"):
        hint(BACK)


@pytest.mark.parametrize(
    ("board", "words", "status", "fields"),
    [
        (JUDGE, ["--after", "D"], 0, {"status": "solvable", "moves": "SDDWA", "box": [1, 4]}),
        (JUDGE, ["--after", "DD"], 1, {"status": "dead", "losing_move": 2, "stuck": [[1, 5]]}),
        (LARGE, ["--memory-limit", "1K"], 3, {"status": "memory-limit", "box": None}),
    ],
)
def test_json_has_every_field(board, words, status, fields):
    done = run("hint", "--json", *words, stdin=board)
    found = json.loads(done.stdout)
    assert (done.returncode, tuple(found)) == (status, Hint._fields)
    assert fields.items() <= found.items()
