"""An existing output is safe from failed runs and other runs, and its name is true."""

import json
import os
import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest

import sokoban
from sokoban.__main__ import main
from sokoban.cli.writing import lock, output
from tests.process import COMMAND, ROOT, run
from tests.samples import CORRIDOR, OPEN_ROOM
from tests.terminal import IS_WINDOWS

LEVELS = "examples/levels.xsb"
GENERATE = ["generate", "--rows", "7", "--cols", "7", "--boxes", "2"]
SAVED = f"Collection: Mine\n\n{CORRIDOR}\nSolution\nR\n"
WRITERS = [["solve"], ["improve"], ["convert"], ["show"], GENERATE]


def first_word(words):
    return words[0]


@pytest.mark.parametrize("before", ["precious", None])
@pytest.mark.parametrize(
    "words",
    [
        ["solve", LEVELS, "--levels", "9"],
        ["solve", LEVELS, "--levels", "9", "--json"],
        ["improve", LEVELS],
        ["convert", LEVELS, "--levels", "9", "--to", "sok"],
        ["show", LEVELS, "--moves", "x", "--to", "svg"],
        [*GENERATE, "--boxes", "99"],
    ],
    ids=first_word,
)
def test_a_run_that_fails_before_its_first_result_changes_nothing(tmp_path, words, before):
    if before:
        (tmp_path / "old").write_text(before)
    assert run(*words, "-o", tmp_path / "old", "--force").returncode in (1, 2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ([before] if before else [])


@pytest.mark.parametrize(
    "words", [["solve"], ["solve", "--json"], ["convert", "--to", "sok"]], ids=" ".join
)
def test_invalid_levels_alone_replace_nothing(tmp_path, words):
    invalid = "#####\n#@$$#\n#####\n\n\n"
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_text("precious")
    done = run(*words, "-o", old, "--force", stdin=invalid * 2)
    assert (done.returncode, old.read_text()) == (2, "precious")
    assert done.stderr.endswith("old: left as it was, since no level is valid\n")
    for path, text, count in (new, invalid * 2, 2), (old, invalid * 2 + CORRIDOR, 3):
        assert run(*words, "-o", path, "--force", stdin=text).returncode == 2
        assert path.read_text().count('"index"' if "--json" in words else "#@$") == count


def test_ctrl_c_during_the_first_search_changes_nothing(tmp_path, monkeypatch):
    def interrupted(_, limits, **__):
        limits.report(1)
        raise KeyboardInterrupt

    (old := tmp_path / "old.sok").write_text("precious")
    monkeypatch.setattr("sokoban.parallel.batch.solve_within", interrupted)
    words = ["solve", str(ROOT / LEVELS), "--jobs", "1", "-o", str(old), "--force"]
    monkeypatch.setattr("sys.argv", ["sokoban", *words])
    assert (main(), old.read_text()) == (130, "precious")


@contextmanager
def long_solve(path):
    (path.parent / "slow").write_text(f"{CORRIDOR}\n{OPEN_ROOM}")
    command = [*COMMAND, "solve", path.parent / "slow", "--method", "bfs", "-o", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        process.stdout.readline()
        psutil.Process(process.pid).suspend()  # However slow the test is, the run outlasts it.
        try:
            yield
        finally:
            process.kill()


def test_every_writer_honours_the_lock(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    if IS_WINDOWS:
        link = tmp_path / "OUT"
    else:
        link.symlink_to(path)
    writers = [["solve"], ["improve"], ["convert", "--json"], ["show", "--to", "svg"], GENERATE]
    with long_solve(path):
        before = path.read_text()
        for words in writers:
            done = run(*words, "-o", link, "--force", stdin=SAVED)
            assert done.stderr == f"sokoban: {link}: another run is writing to it\n"
            assert (done.returncode, path.read_text()) == (2, before)
        run("check", "--testlib", *["examples/judge.txt"] * 3, path)
        assert path.read_text() == before
    assert run("convert", "--json", "-o", link, "--force", stdin=SAVED).returncode == 0
    assert not list(tmp_path.glob(".*"))  # The killed run's lock is gone too.


def test_a_whole_file_holds_the_lock_while_it_is_drafted(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with output.whole_file(str(path), True, []):
        assert "another run" in run("solve", "-o", path, "--force", stdin=SAVED).stderr


def test_a_name_is_locked_before_its_file_exists(tmp_path):
    path = tmp_path / "out"
    with output.writer(str(path), True, []) as write:
        write("first")
        assert "another run" in run("solve", "-o", path, stdin=SAVED).stderr
        assert run("solve", "-o", tmp_path / "other", stdin=SAVED).returncode == 0
    assert (path.read_text(), sorted(os.listdir(tmp_path))) == ("first", ["other", "out"])


def test_a_rewritten_file_is_still_locked(tmp_path):
    path = tmp_path / "out"
    with lock.locked(str(path)):
        with output.replacing(str(path)) as stream:
            stream.write(b"one\n")
        assert "another run" in run("solve", "-o", path, "--force", stdin=SAVED).stderr
    assert path.read_text() == "one\n"


def test_a_resumed_file_is_locked(tmp_path):
    run("solve", "-o", path := tmp_path / "out.jsonl", stdin=SAVED)
    with lock.locked(str(path)):
        assert "another run" in run("solve", "-o", path, "--resume", stdin=SAVED).stderr


@pytest.mark.parametrize("words", WRITERS, ids=first_word)
@pytest.mark.parametrize("name", ["x.parquet", "t.CSV", "x.jsonl.gz"])
def test_another_programs_suffix_is_refused(tmp_path, words, name):
    done = run(*words, "-o", tmp_path / name, stdin=SAVED)
    assert (done.returncode, os.listdir(tmp_path)) == (2, [])
    assert "names another format: name it ." in done.stderr


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["solve"], "1.in"),
        (["solve"], "x.html"),
        (["solve", "--json"], "x.sok"),
        (["solve", "--json", "--resume"], "t.csv"),
        (["improve"], "x.rle"),
        (["convert", "--to", "xsb"], "1.in"),
        (["convert", "--to", "json"], "x.slc"),
        (["show", "--to", "svg"], "x.gif"),
        (["show"], "x.slc"),
        (GENERATE, "x.svg"),
    ],
)
def test_a_suffix_of_another_of_our_formats_is_refused(tmp_path, words, name):
    done = run(*words, "-o", tmp_path / name, stdin=SAVED)
    assert (done.returncode, os.listdir(tmp_path)) == (2, [])
    assert "names another format" in done.stderr


@pytest.mark.parametrize("words", [GENERATE, ["convert"]], ids=first_word)
def test_in_means_the_judges_format(tmp_path, words):
    assert run(*words, "-o", tmp_path / "1.in", stdin=CORRIDOR).returncode == 0
    assert (tmp_path / "1.in").read_text() == run(*words, "--to", "judge", stdin=CORRIDOR).stdout


@pytest.mark.parametrize("name", ["out", "out.txt", "run.v2", "out.xsb"])
def test_other_names_are_free(tmp_path, name):
    assert run("solve", "-o", tmp_path / name, stdin=CORRIDOR).returncode == 0
    assert sokoban.load(tmp_path / name).entries[0].solutions == ("R",)


def test_ndjson_is_json_lines(tmp_path):
    run("solve", "-o", tmp_path / "x.ndjson", stdin=CORRIDOR)
    assert json.loads((tmp_path / "x.ndjson").read_text())["solution"] == "R"


def run_on_a_full_disk(*words, room):
    """A limit on the size of files makes a write fail part of the way, as a full disk does."""
    import resource

    return subprocess.run(
        [*COMMAND, *map(str, words)],
        input=SAVED + f"\n{CORRIDOR}\nSolution\nR\n" * 30,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        cwd=ROOT,
    )


@pytest.mark.skipif(IS_WINDOWS, reason="it has no limit on the size of files")
@pytest.mark.parametrize("before", ["precious", None])
@pytest.mark.parametrize(
    "words",
    [
        ["solve"],
        ["improve"],
        ["convert", "--to", "slc"],
        ["show", "--to", "svg"],
        *[[*GENERATE, "--count", 9, "--jobs", 1, "--to", to] for to in ("xsb", "judge", "slc")],
    ],
    ids=lambda words: f"{words[0]} {words[-1]}",
)
def test_a_failed_write_keeps_the_old_file_and_leaves_no_broken_one(tmp_path, words, before):
    path = tmp_path / "out"
    if before:
        path.write_text(before)
    done = run_on_a_full_disk(*words, "-o", path, "--force", room=300)
    assert (done.returncode, done.stderr) == (2, f"sokoban: {path}: File too large\n")
    assert os.listdir(tmp_path) in ([], ["out"])
    if before:
        assert path.read_text() == before
    elif path.exists():
        assert not sokoban.load(path).errors


def test_an_interrupted_run_replaces_the_old_file_with_what_it_finished(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with suppress(KeyboardInterrupt), output.appender(str(path), True, []) as append:
        append("new\n")
        raise KeyboardInterrupt
    assert (path.read_text(), os.listdir(tmp_path)) == ("new\n", ["out"])


@pytest.mark.skipif(IS_WINDOWS, reason="needs /dev/stdout")
@pytest.mark.parametrize("words", [["convert"], ["solve", "--force"]], ids=first_word)
def test_standard_output_by_its_name_adds_to_a_redirected_file(tmp_path, words):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream:
        command = [*COMMAND, *words, "--json", "-o", "/dev/stdout"]
        subprocess.run(command, input=CORRIDOR.encode(), stdout=stream, cwd=ROOT, check=True)
    earlier, record = log.read_text().splitlines()
    assert (earlier, json.loads(record)["title"]) == ("earlier", "")


@pytest.mark.skipif(IS_WINDOWS or os.geteuid(), reason="only root may give a file away")
def test_a_replaced_file_keeps_its_owner_and_group(tmp_path):
    (old := tmp_path / "old").write_text("old")
    os.chown(old, 1234, 5678)
    with output.whole_file(str(old), True, ()) as stream:
        stream.write(b"new")
    assert (old.read_text(), old.stat().st_uid, old.stat().st_gid) == ("new", 1234, 5678)
