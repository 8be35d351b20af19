"""Commands among closed streams, full disks, signals and a system that runs out."""

import os
import signal
import subprocess
import threading
import time

import pytest

import sokoban
from sokoban.__main__ import main
from sokoban.cli import COMMANDS
from sokoban.formats.judge import entries as judge_file
from tests.process import COMMAND, ROOT, run
from tests.samples import CORRIDOR
from tests.terminal import APART, IS_WINDOWS, kill

LEVELS = "examples/levels.xsb"
GENERATE = ["generate", "--rows", "7", "--cols", "7", "--boxes", "2", "--count", "500"]


def in_shell(script, *words):
    """Run a script in which `"$@"` is the command."""
    if IS_WINDOWS:
        pytest.skip("needs a POSIX shell")
    command = ["sh", "-c", script, "sh", *COMMAND, *words]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


@pytest.mark.parametrize("words", [["examples/judge.txt"], ["solve", LEVELS], ["show", LEVELS]])
def test_a_closed_output_is_an_error(words):
    done = in_shell('"$@" >&-', *words)
    assert (done.returncode, done.stderr) == (2, "sokoban: Bad file descriptor\n")


@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
@pytest.mark.parametrize("words", [[], ["solve", "--json", "-"]])
def test_messages_that_cannot_be_written_change_nothing_else(redirection, words):
    cases = r"2\n3 3\n###\n# #\n###\n3 5\n#####\n#ox.#\n#####\n"
    done = in_shell(f"printf '{cases}' | \"$@\" {redirection}", *words)
    assert (done.returncode, done.stdout.count("\n")) == (2, 2)


@pytest.mark.parametrize("words", [GENERATE, ["solve", LEVELS], ["show", LEVELS], ["--help"]])
def test_a_closed_pipe_is_no_error(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0 if "--help" in words else 141, b"")


def test_wildcards_are_expanded_once(tmp_path):
    for name in "b[1].xsb", "A[1].xsb", "c[1].txt":
        (tmp_path / name).write_text(f"; {name}\n{CORRIDOR}")
    done = run("convert", tmp_path / "?[1].x*", "--to", "xsb")
    titles = [line for line in done.stdout.splitlines() if line.startswith(";")]
    assert titles == (["; A[1].xsb", "; b[1].xsb"] if IS_WINDOWS else [])
    assert "*.sok: No such file" in run("convert", tmp_path / "*.sok", "--to", "xsb").stderr


def test_a_full_disk_leaves_whole_records(tmp_path):
    path = tmp_path / "levels.xsb"
    done = in_shell('ulimit -f 1; "$@"', *GENERATE, "-o", path)
    assert (done.returncode, done.stderr) == (2, f"sokoban: {path}: File too large\n")
    kept = list(sokoban.load(path))
    assert kept == list(sokoban.generate(rows=7, cols=7, boxes=2, count=len(kept)))


def test_a_kill_leaves_no_draft(tmp_path):
    command = [*COMMAND, "convert", "-", "-o", tmp_path / "levels.sok"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=ROOT, **APART) as process:
        while not os.listdir(tmp_path) and process.poll() is None:
            time.sleep(0.01)
        kill(process)
        if IS_WINDOWS:  # No key ends a read from a pipe, but the key ends its producer.
            process.stdin.close()
        assert (process.wait(), os.listdir(tmp_path)) == (143, [])


def test_ctrl_c_inside_a_writer_still_ends_its_file(tmp_path, monkeypatch):
    def interrupted(entry, size=judge_file._size):
        if entry.title == "3":
            signal.raise_signal(signal.SIGINT)
        return size(entry)

    path = tmp_path / "levels.judge"
    monkeypatch.setattr(judge_file, "_size", interrupted)
    monkeypatch.setattr("sys.argv", ["sokoban", *GENERATE, "-o", str(path)])
    assert (main(), len(sokoban.load(path))) == (130, 3)


@pytest.mark.parametrize(
    ("error", "message"),
    [(MemoryError(), "out of memory"), (RuntimeError("can't start new thread"), "--jobs")],
)
def test_a_system_that_runs_out(monkeypatch, capsys, error, message):
    def refuse(_):
        raise error

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr("sys.argv", ["sokoban", "solve", str(ROOT / LEVELS), "--jobs", "2"])
    assert (main(), message in capsys.readouterr().err) == (3, True)


@pytest.mark.parametrize("command", [None, *sorted(COMMANDS.keys() - {"convert"})])
def test_a_size_too_small_to_be_meant_is_refused_with_its_likely_unit(monkeypatch, capsys, command):
    for size, meant in ("256", "256M"), ("2", "2G"), ("262144B", "262144K"):
        monkeypatch.setattr(
            "sys.argv", ["sokoban", *filter(None, [command]), "--memory-limit", size]
        )
        with pytest.raises(SystemExit, match="2"):
            main()
        assert f"did you mean {meant}?" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_each_help_has_an_example_whose_options_it_lists(command):
    done = run("help", *command.split())
    options, example = done.stdout.split("\nexample:\n")
    assert (done.returncode, example.startswith(f"  sokoban {command}")) == (0, True)
    assert all(word in options for word in example.splitlines()[0].split() if word[0] == "-")


def test_help_on_help_is_the_main_help():
    assert "commands (each has" in run("help", "help").stdout


def test_an_option_is_never_guessed_from_a_prefix():
    assert "unrecognized arguments: --for" in run("solve", LEVELS, "--for", "pushes").stderr


@pytest.mark.parametrize("command", [["hint"], ["show", "--still"]], ids=lambda words: words[0])
def test_the_moves_so_far_have_one_option(command):
    moves, after = (run(*command, name, "R", stdin=CORRIDOR) for name in ("--moves", "--after"))
    assert moves.stdout == after.stdout != run(*command, stdin=CORRIDOR).stdout
