import json
from itertools import product
from random import Random

import pytest

import sokoban
from sokoban import Level, improve
from sokoban._path import full_walk
from sokoban._search.scheduler import Procedure
from sokoban._search.vicinity.search import VicinitySearch
from sokoban.moves import cost
from sokoban.replay import replay
from tests import reference
from tests.process import run
from tests.random_levels import random_levels
from tests.searching import run_to_end

OBJECTIVES = pytest.mark.parametrize("objective", ["moves", "pushes"])
WITH_TIE_BREAK = {"moves": "moves-pushes", "pushes": "pushes-moves"}

TWO_WAYS = "#######\n# .   #\n##@$  #\n# #   #\n##    #\n#######\n"
FEWEST_MOVES, FEWEST_PUSHES, WASTEFUL = "RdrUruLL", "urrddlUruL", "RlrdrUduruLL"
CORRIDOR = "######\n#@$ .#\n######\n"


def wasteful(level, seed=0, detours=30):
    """Return a solution that starts with a random walk among the positions that are not dead."""
    random, table, position, game = Random(seed), sokoban.Table(level), level, ""
    for _ in range(detours):
        after, made = replay(position, random.choice("lurd"), lenient=True)
        if not table.is_dead(after):
            position, game = after, game + made
    return game + table.solution(position)


def unsolved_levels(count, *size):
    return [level for level in random_levels(count, *size, solvable=True) if not level.is_solved()]


def after_pass(level, solution, objective, *kind, work=1 << 40):
    """Return what a pass of this width, displacement and direction leaves, which is no worse."""
    vicinity = VicinitySearch(level, solution, objective == "moves", *kind)
    vicinity.run(work, 1 << 30)
    found = full_walk(level, vicinity.pushes())
    reference.replay(level, found)
    assert cost(found, objective) <= cost(solution, objective)
    return found


def warehouse(boxes):
    """Return a level with a box in each row, and a solution that pushes each too far and back."""
    rows = ["@", *["", "  $  ."] * boxes, ""]
    level = Level.from_rows(["#" * 11, *(f"#{row:9}#" for row in rows), "#" * 11])
    return level, ("dd" + "rRRRRurrdLullllllddd" * boxes).rstrip("uld")


@OBJECTIVES
def test_small_levels_end_proved_optimal(objective):
    for level in random_levels(30, 7, 7, 2, solvable=True):
        result = improve(level, wasteful(level), objective=objective, time_limit=None)
        reference.replay(level, result.solution)
        assert result.optimal == WITH_TIE_BREAK[objective]
        assert cost(result.solution, objective) == reference.optimum(level, result.optimal)


@OBJECTIVES
@pytest.mark.parametrize("backward", [False, True])
def test_a_wide_pass_alone_finds_the_best(objective, backward):
    for level in unsolved_levels(30, 7, 7, 2):
        found = wasteful(level)
        for way in backward, False:  # Only a forward pass chooses where the player ends.
            found = after_pass(level, found, objective, 10_000, 2, way)
        best = reference.optimum(level, objective)[0]
        slack = 2 if objective == "moves" else 0  # Near positions count as one.
        assert best <= cost(found, objective)[0] <= best + slack


@OBJECTIVES
@pytest.mark.parametrize("size", [(7, 8, 3), (5, 40, 2), (20, 19, 1)])
def test_a_pass_that_ends_anywhere_is_legal_and_no_worse(objective, size):
    random = Random(0)
    for level in unsolved_levels(8, *size):
        given = wasteful(level, detours=random.choice([0, 50, 2000]))
        for _ in range(12):
            kind = random.randint(1, 9), random.randint(1, 3), random.random() < 0.5
            work = random.choice([1, 10_000, 100_000, 1 << 40])
            given = after_pass(level, given, objective, *kind, work=work)


@pytest.mark.parametrize("boxes", [20, 130, 300])
@pytest.mark.parametrize("backward", [False, True])
def test_one_narrow_pass_cuts_the_detours_of_many_boxes(boxes, backward):
    level, given = warehouse(boxes)
    assert cost(after_pass(level, given, "pushes", 4, 1, backward), "pushes")[0] == 3 * boxes


def test_progress_is_reported_and_may_end_the_search():
    class EnoughError(Exception):
        pass

    def stop(nodes):
        calls.append(nodes)
        if len(calls) == 5:
            raise EnoughError

    calls = []
    with pytest.raises(EnoughError):
        improve(*warehouse(20), time_limit=None, progress=stop)
    assert calls == sorted(set(calls))


@OBJECTIVES
def test_limits_leave_a_solution_that_is_no_worse(objective):
    level, given = warehouse(12)
    for time_limit, memory_limit in [(0, 1 << 30), *product([None], [0, 60_000, 150_000, 1 << 20])]:
        result = improve(
            level, given, objective=objective, time_limit=time_limit, memory_limit=memory_limit
        )
        reference.replay(level, result.solution)
        assert cost(result.solution, objective) <= cost(given, objective)
    assert result.pushes == 36


def test_the_walks_are_shortest_even_with_no_memory_to_search():
    level = Level("#######|#@ $ .#|#     #|#######")
    assert improve(level, "dudurRRl", memory_limit=0).solution == "rRR"


def test_a_search_that_is_finished_in_several_goes_is_charged_once():
    def in_goes(scheduler):
        while not (ending := (yield from scheduler.finish(search, 1))):
            pass
        return ending

    level, given = warehouse(12)
    search = VicinitySearch(level, given, True, 100, 2, False)
    _, procedure = run_to_end(Procedure(in_goes), 100_000)
    assert procedure.nodes == search.nodes > 1000


def test_moves_are_read_as_players_save_them():
    assert improve(Level(CORRIDOR), "r l\n2r ll").solution == "RR"
    assert improve(Level("#####|#@ *#|#####"), "rl").solution == ""


@pytest.mark.parametrize(
    ("solution", "cause"),
    [("R", "1 box off target"), ("RRR", "move 3 .* into a wall"), ("DDW", "not in LURD")],
)
def test_what_is_no_solution_is_refused(solution, cause):
    with pytest.raises(sokoban.SokobanError, match=cause):
        improve(Level(CORRIDOR), solution)


@pytest.mark.parametrize("option", [{"objective": "steps"}, {"time_limit": -1}])
def test_wrong_arguments(option):
    with pytest.raises(ValueError, match="must be"):
        improve(Level(CORRIDOR), "RR", **option)


@pytest.fixture
def levels(tmp_path):
    (tmp_path / "levels.xsb").write_text(f"{TWO_WAYS}\n{CORRIDOR}")
    return tmp_path / "levels.xsb"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("objective", "line"),
    [
        ("moves", "8 moves and 4 pushes, from 12 and 4, fewest moves then pushes"),
        ("pushes", "10 moves and 2 pushes, from 12 and 4, fewest pushes then moves"),
    ],
)
def test_command_writes_what_check_reads(levels, objective, line, jobs):
    done = run(
        "improve", levels, "-", "--for", objective, "--jobs", jobs, stdin=f"{WASTEFUL}\nRR\n"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert line in done.stdout
    assert "2 moves and 2 pushes, as before" in done.stdout
    assert "; 1 improved: " in done.stdout
    assert run("check", levels, "-", stdin=done.stdout).stdout.startswith("2 of 2 right")


def test_command_reads_what_solve_writes(levels):
    answers = run("solve", levels, "--json", "--optimal", "pushes").stdout
    done = run("improve", levels, "-", "--json", "--levels", 1, stdin=answers)
    assert [json.loads(line)["moves"] for line in done.stdout.splitlines()] == [8]


def test_judge_answers_are_in_wasd(tmp_path):
    (tmp_path / "judge.txt").write_text("1\n3 6\n######\n#ox .#\n######\n")
    assert ": RR\n" in run("improve", tmp_path / "judge.txt", "-", stdin="DADD\n").stdout


def test_the_best_saved_game_is_the_one_to_beat(tmp_path):
    saved = tmp_path / "saved.sok"
    saved.write_text(f"{TWO_WAYS}\nSolution\n{FEWEST_MOVES}\n\nSolution\n{FEWEST_PUSHES}\n")
    done = run("improve", saved, "--for", "pushes", "--memory-limit", "0.001K")
    assert "10 moves and 2 pushes, as before" in done.stdout


def test_a_wrong_answer_is_reported_and_keeps_its_place(tmp_path):
    saved, better = tmp_path / "saved.sok", tmp_path / "better.sok"
    saved.write_text(f"{TWO_WAYS}\nSolution\nRRRR\n\n{CORRIDOR}\nSolution\nRlrR\n")
    done = run("improve", saved, "-o", better)
    assert done.returncode == 1
    assert done.stderr == "sokoban: level 1: move 3 (right) pushes a box into a wall\n"
    assert [line for line in better.read_text().split() if "R" in line] == ["RRRR", "RlrR", "RR"]


def test_the_answers_are_never_written_over(levels, tmp_path):
    answers = tmp_path / "answers.txt"
    answers.write_text(f"{WASTEFUL}\nRR\n")
    done = run("improve", levels, answers, "-o", answers, "--force")
    assert (done.returncode, answers.read_text()) == (2, f"{WASTEFUL}\nRR\n")
