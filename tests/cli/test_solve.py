"""`sokoban solve`, as a process."""

import json
import subprocess
import sys

import psutil
import pytest

import sokoban
from sokoban.cli import parser
from sokoban.result import Result
from tests.process import COMMAND, ROOT, run
from tests.samples import CORRIDOR, DEAD, OPEN_ROOM, ROOM, SOLVED, TWO_BOXES_ONE_TARGET, corridor
from tests.terminal import APART, at_terminal, press_ctrl_c

MIXED = f"; One\n{CORRIDOR}\n{TWO_BOXES_ONE_TARGET}\n{DEAD}\n{SOLVED}"


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def timeless(text):
    return [{**record, "seconds": 0} for record in records(text)]


@pytest.fixture
def levels(tmp_path):
    path = tmp_path / "levels.xsb"
    path.write_text("".join(f"; {length}\n{corridor(length)}\n\n" for length in range(1, 21)))
    return path


@pytest.mark.parametrize("jobs", [1, 3])
def test_json_has_a_record_for_every_board(jobs):
    done = run("solve", "-", "--json", "--jobs", jobs, stdin=MIXED)
    solved, invalid, dead, at_once = records(done.stdout)
    wanted = {"file": "-", "index": 1, "title": "One", "solution": "R", "moves": 1, "pushes": 1}
    assert solved.items() >= wanted.items()
    assert invalid.keys() - solved.keys() == {"error"}
    assert invalid["error"] == "<stdin>, line 6: 2 boxes but 1 target"
    assert [(r["status"], r["solution"], r["moves"]) for r in (invalid, dead, at_once)] == [
        ("invalid", None, None),
        ("unsolvable", None, None),
        ("solved", "", 0),
    ]
    assert done.returncode == 2


def test_a_person_gets_a_line_a_level_and_a_summary():
    lines = run("solve", "-", stdin=MIXED.replace("One", "O\x1b[0mne")).stdout.splitlines()
    assert lines[0].startswith(r"level 1 (O\x1b[0mne): solved with 1 move and 1 push, ")
    assert lines[0].endswith(": R")
    assert lines[1] == "level 2: invalid"
    assert lines[2].startswith("level 3: unsolvable, ")
    assert lines[4].startswith("Solved 2 of 4 levels in ")
    assert lines[4].endswith("; 1 unsolvable; 1 invalid")


@pytest.mark.parametrize(
    ("text", "limit", "status", "code"),
    [
        (ROOM, [], "solved", 0),
        (f"{DEAD}\n{OPEN_ROOM}", ["--time-limit", 0.05], "time-limit", 1),
        (OPEN_ROOM, ["--time-limit", 0.05], "time-limit", 3),
        (f"{OPEN_ROOM}\n{OPEN_ROOM}", ["--memory-limit", "1M"], "memory-limit", 3),
    ],
)
def test_exit_statuses(text, limit, status, code):
    done = run("solve", "-", "--json", "--method", "bfs", "--jobs", 2, *limit, stdin=text)
    assert (records(done.stdout)[-1]["status"], done.returncode) == (status, code)


@pytest.mark.parametrize(
    "words",
    [["--time-limit", "nan"], ["--jobs", "0"], ["--resume"], ["--levels", "21"], ["missing.xsb"]],
)
def test_a_bad_request_solves_nothing(levels, words):
    done = run("solve", levels, "--json", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert words[-1] in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_malformed_file_does_not_stop_the_others(levels, tmp_path, jobs):
    (tmp_path / "short").write_text("2\n3 5\n#####\n#ox.#\n#####\n")
    (tmp_path / "empty").mkdir()
    done = run("solve", tmp_path / "short", tmp_path / "empty", levels, "--json", "--jobs", jobs)
    assert [record["index"] for record in records(done.stdout)] == [1, *range(1, 21)]
    assert (done.returncode, done.stderr.count("\n")) == (2, 2)


def test_only_a_proof_gives_a_label():
    crowded = OPEN_ROOM.replace("@ $", "@$$").replace(" .....", "......")
    options = ["--optimal", "moves", "--memory-limit", "200K", "--time-limit", 0.5, "--jobs", 2]
    proved, cut_short = records(
        run("solve", "-", "--json", *options, stdin=f"{ROOM}\n{crowded}").stdout
    )
    assert (proved["optimal"], proved["moves"], proved["lower_bound"]) == ("moves", 2, 2)
    assert (cut_short["status"], cut_short["objective"]) == ("memory-limit", "moves")
    assert [cut_short[key] for key in ("optimal", "solution", "moves", "pushes")] == [None] * 4
    assert {"best_solution", "lower_bound"} <= cut_short.keys()
    assert "2 pushes, fewest moves" in run("solve", "-", *options, stdin=ROOM).stdout


def test_a_sok_file_keeps_every_position(tmp_path):
    text = f"Title: All\n\n{MIXED}\n{ROOM}\nlr\n"
    done = run("solve", "-", "--output", tmp_path / "out.sok", stdin=text)
    assert "Solved 3 of 5" in done.stdout
    saved = sokoban.load(tmp_path / "out.sok")
    assert (saved.title, saved[0].title, list(saved.errors)) == ("All", "One", [1])
    assert [entry.solutions for entry in saved.entries] == [("R",), (), (), ("",), ("lr", "RR")]
    assert "--force" in run("solve", "-", "--output", tmp_path / "out.sok", stdin=text).stderr


def test_undecoded_bytes_in_json():
    done = run("solve", "-", "--json", stdin=f"; Café\n{CORRIDOR}".encode("latin-1"))
    assert (records(done.stdout)[0]["title"], done.returncode) == ("Caf\ufffd", 0)
    assert "--encoding" in done.stderr


@pytest.mark.parametrize("kept", [None, 0, 5, 700, -1])
def test_resuming_neither_loses_nor_repeats(levels, tmp_path, kept):
    levels.write_text(f"{DEAD}\n{TWO_BOXES_ONE_TARGET}\n{levels.read_text()}")
    whole, path = run("solve", levels, "--json").stdout, tmp_path / "labels"
    if kept is not None:
        path.write_text(whole[:kept])
    done = run("solve", levels, "--json", "--output", path, "--resume")
    assert timeless(path.read_text()) == timeless(whole)
    assert path.read_text().startswith(whole[: kept or 0].rpartition("\n")[0])
    assert (done.returncode, done.stdout[:16]) == (2, "Solved 20 of 22 ")


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        (
            lambda text: text.replace("$ .#", " $.#"),
            [],
            "line 2: cannot resume",
        ),
        (str, ["--levels", "2-"], "not for level 2"),
        (str, ["--levels", "1-3"], "more results"),
        (str, ["--optimal", "moves"], "without --optimal"),
    ],
)
def test_resuming_another_run_is_refused(levels, tmp_path, change, words, message):
    path = tmp_path / "labels"
    path.write_text(before := run("solve", levels, "--json").stdout[:-30])
    levels.write_text(change(levels.read_text()))
    done = run("solve", levels, "--json", "--output", path, "--resume", *words)
    assert (done.returncode, path.read_text()) == (2, before)
    assert message in done.stderr


def test_resuming_what_powershell_wrote_names_the_cause(levels, tmp_path):
    (path := tmp_path / "labels").write_text(run("solve", levels, "--json").stdout, "utf-16")
    assert "it is UTF-16" in run("solve", levels, "--json", "--output", path, "--resume").stderr


@pytest.mark.parametrize("text", ["notes", "notes\n", '{"board": "#"}\n', "[1]\n"])
def test_resuming_leaves_a_strange_file_alone(levels, tmp_path, text):
    (tmp_path / "other").write_text(text)
    done = run("solve", levels, "--json", "--output", tmp_path / "other", "--resume")
    assert (done.returncode, (tmp_path / "other").read_text()) == (2, text)


def start(*words, **streams):
    command = [*COMMAND, "solve", *map(str, words)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.Popen(command, cwd=ROOT, **APART, **streams)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_what_was_finished_and_leaves_no_process(levels, jobs):
    levels.write_text(levels.read_text() * 200 + f"{OPEN_ROOM}\n" * 3)
    with start(levels, "--json", "--method", "bfs", "--jobs", jobs) as process:
        finished = [json.loads(process.stdout.readline()) for _ in range(4000)]
        workers = psutil.Process(process.pid).children(recursive=True)
        press_ctrl_c(process)
        assert process.communicate() == (b"", b"")
    assert (finished[-1]["index"], process.returncode) == (4000, 130)
    assert not [worker for worker in workers if worker.is_running() and "python" in worker.name()]


def test_two_runs_cannot_share_an_output(levels, tmp_path):
    levels.write_text(f"{CORRIDOR}\n{OPEN_ROOM}")
    with start(levels, "--method", "bfs", "--output", tmp_path / "out") as first:
        first.stdout.readline()
        second = run("solve", levels, "--output", tmp_path / "out", "--force")
        first.kill()
    assert "another run" in second.stderr


def test_a_terminal_gets_a_progress_bar(levels):
    levels.write_text(f"{CORRIDOR}\n{OPEN_ROOM}")
    assert "1/2" in at_terminal([*COMMAND, "solve", levels, "--method", "bfs"], "nodes", ROOT)


def test_one_job_imports_no_pool_and_no_bar(levels):
    command = [sys.executable, "-X", "importtime", "-m", "sokoban", "solve", levels, "--jobs", "1"]
    imports = subprocess.run(command, capture_output=True, text=True, cwd=ROOT).stderr.split()
    assert "sokoban.parallel.batch" in imports
    assert not {"tqdm", "concurrent.futures", "subprocess"} & set(imports)
    assert "sokoban.parallel.dispatch" not in imports


@pytest.mark.parametrize("jobs", [1, 8])
def test_a_producer_may_wait_for_each_result(jobs):
    with start("-", "--json", "--jobs", jobs, stdin=subprocess.PIPE, bufsize=0) as process:
        for length in 1, 2, 3:
            process.stdin.write(f"{json.dumps({'board': str(corridor(length))})}\n".encode())
            assert json.loads(process.stdout.readline())["moves"] == length
        assert process.communicate() == (b"", b"")


def test_a_long_pipe_is_read_to_its_fault():
    done = run("solve", "-", "--json", stdin="1025\n" + "3 5\n#####\n#ox.#\n#####\n" * 1024)
    assert [record["index"] for record in records(done.stdout)] == [*range(1, 1025)]
    assert (done.returncode, "ends after 1024" in done.stderr) == (2, True)


@pytest.mark.parametrize(("method", "status"), [("auto", 0), ("bfs", 2)])
def test_only_the_default_method_goes_with_optimal(method, status):
    done = run("solve", "-", "--method", method, "--optimal", "moves", stdin=ROOM)
    assert done.returncode == status


def test_results_are_not_taken_for_levels(levels):
    done = run("convert", "-", "--to", "sok", stdin=run("solve", levels, "--json").stdout)
    assert (done.returncode, done.stdout, done.stderr.count("no boards")) == (2, "", 1)


def test_a_file_named_for_json_gets_json(levels, tmp_path):
    run("solve", levels, "--output", tmp_path / "labels.jsonl")
    assert len(records((tmp_path / "labels.jsonl").read_text())) == 20
    again = run("solve", levels, "--output", tmp_path / "labels.jsonl")
    assert (again.returncode, "--resume" in again.stderr) == (2, True)


def test_a_file_is_never_named_for_a_format_that_it_is_not_in(levels, tmp_path):
    done = run("solve", levels, "--output", tmp_path / "out.slc")
    assert (done.returncode, (tmp_path / "out.slc").exists()) == (2, False)
    assert ".slc names another format: name it .sok or .jsonl" in done.stderr


@pytest.mark.parametrize("words", [[], ["--output", "out.sok"]])
def test_the_best_found_before_a_limit_is_shown(levels, monkeypatch, capfd, words):
    cut_short = Result("time-limit", None, 9, 1.0, best_solution="RlrR", lower_bound=2)
    monkeypatch.setattr("sokoban.parallel.batch.solve_within", lambda *_, **__: cut_short)
    monkeypatch.chdir(levels.parent)
    assert parser.run(["solve", str(levels), "--levels", "2", "--jobs", "1", *words]) == 3
    assert capfd.readouterr().out.startswith(
        "level 2: out of time, lower bound 2, best found 4 moves and 2 pushes, 1.0 s: RlrR\n"
    )


@pytest.mark.parametrize("words", ["solve", "check", "improve", "hint", "show", "convert --json"])
def test_every_command_reads_standard_input_by_default(words):
    done = run(*words.split(), stdin=f"{CORRIDOR}\nSolution\nR\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "1 push" in done.stdout or json.loads(done.stdout)["solutions"] == ["R"]


def test_a_bare_command_does_not_wait_at_a_terminal(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")  # Python 3.14 colours the help.
    assert "usage: sokoban solve" in at_terminal([*COMMAND, "solve"], "--encoding NAME  ", ROOT)


@pytest.mark.parametrize(
    ("text", "words", "error"),
    [(CORRIDOR, ["--levels", 9], "no level 9: the last is 1"), ("", [], "the input is empty")],
)
def test_a_run_that_could_read_no_level_has_no_summary(text, words, error):
    done = run("solve", *words, stdin=text)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", f"sokoban: <stdin>: {error}\n")


def test_says_why_a_level_is_unsolvable(check):
    board = "#####\n#.@$#\n#####\n"
    report = run("solve", stdin=board).stdout
    assert report.splitlines()[0].endswith("s: the box at row 2, column 4 can reach no target")
    assert check(board, report) == (1, "level 1: no answer\n0 of 1 right\n")
