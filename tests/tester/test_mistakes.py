"""`sokoban test` catches each student's mistake, and shrinks it to a small, fair input."""

import json
import sys

import pytest

import sokoban
from sokoban.tester.known_levels import SAMPLE
from tests import reference
from tests.process import COMMAND, run
from tests.tester.solvers import CRASH, MISTAKES, TIME, WRONG

# Each of these takes seconds to run. `benchmarks/mistakes.py` has them all, with default settings.
SLOW = {name for name, each in MISTAKES.items() if max(each.bounds[:2]) > 2 or each.bounds[2] > 40}
SLOW |= {name for name, each in MISTAKES.items() if each.verdict == TIME}
PATIENT = "--time-limit", 20  # A slow machine must not change a verdict.
SMALL = "--memory-limit", "64M"  # A hog fills it sooner.


@pytest.fixture
def verdict_on(tmp_path):
    def verdict_on(source, *options):
        (tmp_path / "solver.py").write_text(source)
        program = sys.executable, "-S", "-E", tmp_path / "solver.py"
        done = run("test", "--json", *options, "--", *program)
        result = json.loads(done.stdout)
        assert done.returncode == (result["verdict"] != "accepted")
        return result

    return verdict_on


def assert_shrunk(result, mistake, load):
    assert result["verdict"] == mistake.verdict
    assert run("check", "--judge-limits", stdin=result["input"]).returncode == 0
    levels = list(load(result["input"]))
    cases, boxes, cells = mistake.bounds
    assert len(levels) <= cases
    assert all(len(level.boxes) <= boxes and len(level.tiles) <= cells for level in levels)
    answers = result["right_output"].splitlines()
    assert all(reference.solves_in_wasd(*pair) for pair in zip(levels, answers, strict=True))
    if mistake.verdict == WRONG:
        case = result["case"] - 1
        assert not reference.solves_in_wasd(levels[case], result["output"].splitlines()[case])
    if mistake.verdict == CRASH:
        assert "exited with status" in result["reason"]


@pytest.mark.parametrize("name", [name for name in MISTAKES if name not in SLOW])
def test_a_mistake_is_caught_and_shrunk(name, verdict_on, load):
    assert_shrunk(verdict_on(MISTAKES[name].source(), *PATIENT, *SMALL), MISTAKES[name], load)


def test_a_right_solver_is_accepted():
    done = run("test", *PATIENT, "--", *COMMAND)
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].startswith("accepted: 1,295 cases")


def test_a_seed_repeats_the_failure(verdict_on):
    source = MISTAKES["target under a box lost"].source()
    first, second = (verdict_on(source, "--seed", -3, *PATIENT)["input"] for _ in range(2))
    assert first == second


def test_a_large_board_from_a_file_is_shrunk(verdict_on, load, tmp_path):
    levels = sokoban.generate(rows=12, cols=21, boxes=2, count=3, max_pushes=6)
    (tmp_path / "large.xsb").write_text("\n\n".join(map(str, levels)))
    mistake = MISTAKES["path backwards"]
    result = verdict_on(mistake.source(), "--tests", tmp_path / "large.xsb", *PATIENT)
    assert_shrunk(result, mistake, load)


def test_a_hang_is_shrunk_and_confirmed(verdict_on, load, tmp_path):
    (tmp_path / "cases.xsb").write_text(f"{SAMPLE}\n\n#####\n#@* #\n#* ##\n#####\n")
    mistake = MISTAKES["hangs on a solved start"]
    result = verdict_on(mistake.source(), "--tests", tmp_path / "cases.xsb", "--time-limit", 0.2)
    assert_shrunk(result, mistake, load)
    assert result["seconds"] >= 0.2


@pytest.mark.parametrize(
    ("ending", "limit"),
    [
        ("while True: pass", "--time-limit=0.2"),
        ("table = b'1' * (400 << 20)", "--memory-limit=50M"),
    ],
)
def test_a_wrong_line_before_a_limit_comes_first(ending, limit, verdict_on, tmp_path):
    (tmp_path / "cases.xsb").write_text(f"{SAMPLE}\n\n{SAMPLE}\n")
    source = f"print('W', flush=True)\nif int(input()) > 1:\n    {ending}"
    result = verdict_on(source, "--tests", tmp_path / "cases.xsb", limit)
    assert result["verdict"] == WRONG
