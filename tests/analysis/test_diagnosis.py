from random import Random

import pytest

import sokoban
from sokoban import FormatError, Level, Result
from sokoban._limits import Limits
from sokoban.analysis import deadlocks, oracle
from sokoban.analysis.diagnosis import diagnose
from tests import reference
from tests.process import ROOT
from tests.random_levels import random_levels


def can_place(position, group):
    """Whether these boxes, alone on the board, can all reach targets. It prunes nothing."""
    floor, targets, (player, _) = reference.parse(position)
    queue = [(player, frozenset(group))]
    seen = set(queue)
    for state in queue:
        if state[1] <= targets:
            return True
        for letter in reference.STEPS:
            if (after := reference.step(floor, state, letter)) and after not in seen:
                seen.add(after)
                queue.append(after)
    return False


def random_game(random, level):
    """Return legal moves, which favour pushes."""
    game = ""
    for _ in range(random.randrange(25)):
        if legal := level.legal_moves:
            game += random.choices(legal, [3 if move.isupper() else 1 for move in legal])[0]
            level = level.apply(game[-1])
    return game


@pytest.mark.parametrize(("height", "width", "boxes"), [(6, 7, 1), (7, 7, 2), (6, 7, 3), (6, 6, 4)])
def test_agrees_with_the_reference(height, width, boxes):
    random, outcomes, sizes = Random(boxes), set(), set()
    for level in random_levels(40, height, width, boxes):
        game = random_game(random, level)
        found, position = diagnose(level, game.lower()), level.apply(game)
        outcomes.add(found.outcome)
        assert (found.moves, found.position, found.error) == (game, position, None)
        if reference.is_solvable(position):
            assert found.outcome == ("solved" if position.is_solved() else "solvable")
            assert (found.dead_after, found.losing_move, found.stuck) == (None, None, ())
            continue
        assert found.outcome == "dead"
        assert not reference.is_solvable(level.apply(game[: found.dead_after]))
        assert found.losing_move == (found.dead_after or None)
        if found.losing_move:
            assert reference.is_solvable(level.apply(game[: found.losing_move - 1]))
        stuck = set(found.stuck)
        sizes.add(len(stuck))
        assert stuck <= position.boxes
        assert not can_place(position, stuck)
        assert all(can_place(position, stuck - {box}) for box in stuck)
    assert {"dead", "solvable"} <= outcomes
    assert {1, min(boxes, 2)} <= sizes


def test_an_illegal_move_ends_the_game():
    level = Level("#######|#@ $ .#|#######")
    found = diagnose(level, "DDWD", notation="wasd")
    assert (found.outcome, found.moves, found.position) == ("illegal", "rR", level.apply("rr"))
    assert str(found) == "move 3 (up) walks into a wall"


def test_an_illegal_move_does_not_hide_the_loss_and_a_box_is_named_where_it_was_lost():
    found = diagnose(Level("#######|#     #|#  $ .#|#  @  #|#######"), "UruLLL")
    assert (found.outcome, found.stuck_at_loss, found.stuck) == ("illegal", ((1, 3),), ((1, 1),))
    assert str(found) == (
        "move 1 (up) lost the game; the box at row 2, column 4 can reach no target "
        "(later pushed to row 2, column 2); then move 6 (left) pushes a box into a wall"
    )


def test_text_that_is_no_moves_is_refused():
    with pytest.raises(FormatError):
        diagnose(Level("#####|#@$.#|#####"), "rx")


@pytest.mark.parametrize(
    ("board", "moves", "words"),
    [
        ("######|#@$ .#|######", "RR", "the game ends with every box on a target"),
        ("######|#@$ .#|######", "R", "the game stops with 1 box off target, and can still be won"),
        (
            "#####|#.@$#|#####",
            "",
            "the level has no solution; the box at row 2, column 4 can reach no target",
        ),
        (  # Two boxes freeze each other, and the one that is cornered later is not blamed.
            "#########|#. $  ..#|#   $   #|#   @$  #|#       #|#########",
            "UdRR",
            "move 1 (up) lost the game; "
            "the boxes at row 2, column 4 and at row 2, column 5 cannot both reach targets",
        ),
    ],
)
def test_words(board, moves, words):
    assert str(diagnose(Level(board), moves)) == words


@pytest.fixture
def _no_solver(monkeypatch):
    monkeypatch.setattr(oracle, "solve_within", lambda *_, **__: Result("time-limit", None, 0, 0))


@pytest.mark.usefixtures("_no_solver")
@pytest.mark.parametrize("work", [30_000, 1_000_000, 120_000_000])
def test_what_is_said_without_the_solver_is_still_proved(monkeypatch, work):
    monkeypatch.setattr(deadlocks, "_LEAST_WORK", 0)
    random, outcomes = Random(work), set()
    for level in random_levels(60, 6, 7, 3):
        found = diagnose(level, random_game(random, level), limits=Limits(work_limit=work))
        outcomes.add(found.outcome)
        if found.losing_move:
            assert level.apply(found.moves[: found.losing_move - 1]).is_solved()
        elif found.outcome == "dead":
            assert not reference.is_solvable(level.apply(found.moves[: found.dead_after]))
            assert not found.stuck or not can_place(found.position, found.stuck)
            assert "lost the game" not in str(found)
    assert outcomes - {"solved"} == {"dead", "unknown"}


def test_a_search_that_meets_its_limit_proves_nothing():
    level = Level("######|#@$ .#|######")
    assert diagnose(level, "R", limits=Limits(memory_limit=0)).outcome == "unknown"


def test_finds_a_corral_among_many_boxes():
    rows = ["#" * 30, "#  #" + "." * 25 + "#", "#  #" + " " * 25 + "#", "#$ #" + " $" * 11 + "   #"]
    rows += ["# $" + " " * 26 + "#", "# @" + " $" * 12 + "  #", "#" + " " * 28 + "#", "#" * 30]
    found = diagnose(Level.from_rows(rows), "U")
    assert found.outcome == "dead"
    assert not can_place(found.position, found.stuck)
    assert 0 < len(found.stuck) <= 2


def test_the_usual_limits_outlast_a_level_that_was_bred_to_be_slow():
    level = sokoban.load(ROOT / "benchmarks" / "levels" / "slow.txt")[0]
    assert diagnose(level, "").outcome == "solvable"
