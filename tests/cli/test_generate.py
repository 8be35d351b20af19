"""`sokoban generate`, as a process."""

import json
import subprocess

import pytest

import sokoban
from sokoban.formats import writer
from tests import reference
from tests.process import COMMAND, ROOT, run
from tests.terminal import APART, press_ctrl_c

SMALL = ["generate", "--rows", "7", "--cols", "7", "--boxes", "2"]
ONLY_ONE = ["generate", "--rows", "3", "--cols", "5", "--boxes", "1", "--max-tries", "20"]


def small_levels(count, **order):
    return list(sokoban.generate(rows=7, cols=7, boxes=2, count=count, **order))


def test_the_same_bytes_whatever_the_jobs_and_hash_seed(monkeypatch):
    outputs = set()
    for jobs in "1", "2":
        monkeypatch.setenv("PYTHONHASHSEED", jobs)
        done = run(*SMALL, "--count", 1000, "--min-moves", 8, "--to", "json", "--jobs", jobs)
        outputs.add(done.stdout)
    (output,) = outputs
    assert output.count("\n") == 1000


@pytest.mark.parametrize(
    ("words", "optimal"), [([], None), (["--max-pushes", 6, "--min-moves", 10], "moves")]
)
def test_json_carries_a_solution(words, optimal):
    lines = run(*SMALL, "--count", 5, "--json", *words).stdout.splitlines()
    assert len(lines) == 5
    for fields in map(json.loads, lines):
        board = fields["board"]
        assert reference.replay(board, fields["solution"]) == (fields["moves"], fields["pushes"])
        assert fields["optimal"] == optimal
        for measure in "moves", "pushes":
            assert fields[f"fewest_{measure}"] == (optimal and reference.optimum(board, measure)[0])


def test_records_carry_the_measures_of_difficulty():
    words = "--min-detours 1 --max-on-target 0 --min-moves 12 --max-moves 15 --spread --json"
    records = [*map(json.loads, run(*SMALL, "--count", 4, *words.split()).stdout.splitlines())]
    assert sorted(fields["fewest_moves"] for fields in records) == [12, 13, 14, 15]
    assert all(fields["detours"] >= 1 and fields["on_target"] == 0 for fields in records)
    assert json.loads(run(*SMALL, "--min-difficulty", 50, "--json").stdout)["difficulty"] >= 50


@pytest.mark.parametrize("format", writer.FORMATS)
def test_a_run_that_stops_short_leaves_a_whole_file(format, tmp_path):
    path = tmp_path / f"levels.{format}"
    done = run(*ONLY_ONE, "--count", 2, "--output", path)
    assert done.returncode == 3
    assert "made 1 of 2, then none found in 20 tries" in done.stderr
    assert "--max-tries" in done.stderr
    assert len(list(sokoban.load(path, format=format))) == 1


def test_exclude_takes_any_format_and_is_never_overwritten(tmp_path):
    first, second, third = (tmp_path / name for name in ("a.jsonl", "b.sok", "c.xsb"))
    run(*SMALL, "--count", 3, "--seed", 5, "-o", first)
    run(*SMALL, "--count", 3, "--seed", 5, "-o", second, "--exclude", first)
    run(*SMALL, "--count", 3, "--seed", 5, "-o", third, "--exclude", first, "--exclude", second)
    assert run(*SMALL, "-o", first, "--force", "--exclude", first).returncode == 2
    written = [level for path in (first, second, third) for level in sokoban.load(path)]
    assert written == small_levels(9, seed=5)
    assert run("check", second).returncode == 0


def test_a_damaged_exclude_file_is_refused(tmp_path):
    path = tmp_path / "train.jsonl"
    path.write_text('{"board": "#####|#@$.#|#####"}\n{"board": "####')
    done = run(*SMALL, "--exclude", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "train.jsonl, line 2" in done.stderr


@pytest.mark.parametrize(
    ("words", "status"),
    [([], 2), (["--force", "--boxes", 9], 2), (["--force", "--min-moves", 9], 3)],
)
def test_a_run_that_makes_nothing_keeps_the_old_file(words, status, tmp_path):
    path = tmp_path / "levels.slc"
    path.write_text("old")
    assert run(*ONLY_ONE, "-o", path, *words).returncode == status
    assert path.read_text() == "old"


def test_hard_levels_make_a_test_file():
    cases = run(*SMALL, "--count", 3, "--hard", 3, "--to", "judge").stdout
    answers = run(stdin=cases).stdout.split()
    for level, answer in zip(small_levels(3, hard=3), answers, strict=True):
        assert reference.solves_in_wasd(level, answer)


def test_ctrl_c_keeps_whole_records():
    words = [*COMMAND, *SMALL, "--count", "1000000", "--to", "json", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(words, cwd=ROOT, **APART, **pipes) as process:
        first = process.stdout.readline()
        press_ctrl_c(process)
        rest, errors = process.communicate()
    assert (process.returncode, errors) == (130, b"")
    assert all(json.loads(line)["solution"] for line in (first + rest).splitlines())


def test_a_skipped_candidate_is_told_of_and_the_run_goes_on():
    order = ["--rows", 14, "--cols", 14, "--boxes", 5, "--optimal", "moves", "--count", 12]
    done = run("generate", *order, "--time-limit", 0.005, "--json")
    assert (done.returncode, done.stdout.count("\n")) == (0, 12)
    notice = "sokoban: skipped a candidate that is too hard to prove within the time limit"
    assert set(done.stderr.splitlines()) == {notice}


def test_edge_cases_within_ranges_make_a_fair_test_file():
    sizes = ["--rows", "3-85", "--cols", "3-85", "--max-cells", 256, "--boxes", "1-5"]
    cases = run("generate", *sizes, "--edge", "--count", 100, "--to", "judge").stdout
    assert {"3 85", "85 3", "16 16"} <= set(cases.splitlines())
    assert run("check", "--judge-limits", stdin=cases).returncode == 0


@pytest.mark.parametrize("rows", ["7-", "-7", "0-7", "5-6-7", "5..7", "9-7"])
def test_a_bad_range_is_refused(rows):
    done = run("generate", f"--rows={rows}", "--cols", 7, "--boxes", 2)
    assert (done.returncode, done.stdout) == (2, "")
    assert "rows" in done.stderr.splitlines()[-1]
