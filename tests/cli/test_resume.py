"""`solve --resume` with a higher limit."""

import json

import pytest

from sokoban.__main__ import main
from sokoban.result import Result
from tests.process import run
from tests.samples import CORRIDOR, corridor

# Plain search needs more than one slice of work and 100K here, but only a moment.
ROOM = "".join(f"#{row:^9}#\n" for row in ["#" * 9, "", "@$ $ $ ", *[""] * 5, "...", "#" * 9])
LOW_LIMITS = {"time-limit": ["--time-limit", "1e-6"], "memory-limit": ["--memory-limit", "100K"]}

# As version 0.2.0 wrote them for two corridors, of which the first met a limit.
OLD_LINES = (
    '{{"file": "-", "index": 1, "title": "", "status": "{}", "solution": null, "moves": null, '
    '"pushes": null, "nodes": 0, "seconds": 0.500112, "optimal": null, "checksum": "b9d13ae2"}}\n'
    '{{"file": "-", "index": 2, "title": "", "status": "solved", "solution": "R", "moves": 1, '
    '"pushes": 1, "nodes": 1, "seconds": 0.000031, "optimal": null, "checksum": "b9d13ae2"}}\n'
)


def field(path, name):
    return [json.loads(line)[name] for line in path.read_text().splitlines()]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("status", LOW_LIMITS)
def test_only_a_higher_limit_tries_again(tmp_path, status, jobs):
    path, levels = tmp_path / "labels.jsonl", "\n".join([ROOM, CORRIDOR, ROOM, CORRIDOR])
    words = ["solve", "--method", "bfs", "--jobs", jobs, "-o", path, "--resume"]
    low = ["--levels", "1-3", *LOW_LIMITS[status]]
    run(*words, *low, stdin=levels)
    assert field(path, "status") == [status, "solved", status]
    before = path.read_text()
    assert (run(*words, *low, stdin=levels).returncode, path.read_text()) == (3, before)

    done = run(*words, stdin=levels)
    assert (done.returncode, done.stdout[:14]) == (0, "Solved 4 of 4 ")
    assert (field(path, "index"), field(path, "status")) == ([1, 2, 3, 4], ["solved"] * 4)
    assert path.read_text().splitlines()[1] == before.splitlines()[1]
    assert [file.name for file in tmp_path.iterdir()] == [path.name]


@pytest.mark.parametrize(
    ("status", "seconds", "after"),
    [("time-limit", 0.5, "time-limit"), ("time-limit", 1, "solved"), ("memory-limit", 1, "solved")],
)
def test_a_file_of_0_2_0_resumes_under_any_name(tmp_path, status, seconds, after):
    (path := tmp_path / "labels.csv").write_text(OLD_LINES.format(status))
    words = ["solve", "--json", "-o", path, "--resume", "--time-limit", seconds]
    run(*words, stdin=f"{CORRIDOR}\n" * 3)
    assert field(path, "status") == [after, "solved", "solved"]


@pytest.fixture
def solve_with(tmp_path, monkeypatch):
    """Run `solve --resume` on three levels, whose searches end as told."""
    (tmp_path / "levels").write_text("\n\n".join(str(corridor(length)) for length in (1, 2, 3)))
    monkeypatch.chdir(tmp_path)

    def solve_with(outcomes, *words):
        def solve(*_, **__):
            if not outcomes:
                raise KeyboardInterrupt
            return outcomes.pop(0)

        monkeypatch.setattr("sokoban.parallel.batch.solve_within", solve)
        command = ["sokoban", "solve", "levels", "-o", "out.jsonl", "--resume", "--jobs", "1"]
        monkeypatch.setattr("sys.argv", [*command, *words])
        return main()

    return solve_with


def test_an_interrupted_retry_keeps_the_old_lines_and_the_new(tmp_path, solve_with):
    solve_with([Result("time-limit", None, 9, 1.0)] * 3, "--time-limit", "1")
    assert solve_with([Result("solved", "R", 1, 0.1), Result("solved", "RR", 1, 0.1)]) == 130
    assert field(tmp_path / "out.jsonl", "solution") == ["R", "RR", None]
    assert solve_with([Result("solved", "RRR", 1, 0.1)]) == 0
    assert field(tmp_path / "out.jsonl", "solution") == ["R", "RR", "RRR"]


def test_a_second_limit_loses_neither_solution_nor_bound(tmp_path, solve_with):
    words = ["--optimal", "moves", "--levels", "3"]
    solve_with([Result("time-limit", None, 9, 1.0, None, "RRlrR", 2)], *words, "--time-limit", "1")
    assert solve_with([Result("memory-limit", None, 9, 1.0, None, None, 3)], *words) == 3
    record = json.loads((tmp_path / "out.jsonl").read_text())
    wanted = {"status": "memory-limit", "best_solution": "RRlrR", "lower_bound": 3}
    assert record.items() >= wanted.items()
