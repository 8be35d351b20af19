"""Judge mode as a process."""

import shutil
import subprocess
import sys
import time

import pytest

import sokoban
from sokoban import Level
from tests import reference
from tests.process import COMMAND, ROOT, run
from tests.random_levels import random_levels
from tests.searching import OPEN_ROOM, TRADE_OFF, open_room, orientations
from tests.terminal import APART, at_terminal, press_ctrl_c

EXAMPLE = "#########|#  $@$..#|#   #####|#########"
ONE_PUSH = "#####|#@$.#|#####"
RAGGED = "  ####  |###  #  |#@$ .#  |#####   "
SOLVED = "####|#@*#|####"
DEAD = "#####|#.@$#|#####"
TWO_PLAYERS = "######|#@$.@#|######"


def batch(*boards):
    """Return a judge's input for these levels, or boards in XSB."""
    lines = [str(len(boards))]
    for board in boards:
        rows = board.rows if isinstance(board, Level) else board.split("|")
        lines += [f"{len(rows)} {max(map(len, rows))}", *rows]
    return "\n".join(lines).translate(str.maketrans("$*@+", "xXoO")) + "\n"


def answers(*boards, options=()):
    """Return the answers to boards that are all solvable, once they prove right."""
    done = run(*options, stdin=batch(*boards))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("\n") == len(boards)
    lines = done.stdout.splitlines()
    assert all(map(reference.solves_in_wasd, boards, lines))
    return lines


def test_the_example_from_a_file_or_standard_input():
    file = ROOT / "examples" / "judge.txt"
    assert file.read_text() == batch(EXAMPLE)
    (answer,) = answers(EXAMPLE)
    assert run(file).stdout == run("-", stdin=batch(EXAMPLE)).stdout == f"{answer}\n"


def test_the_letters_and_the_empty_line():
    lines = answers(SOLVED, *orientations(Level(ONE_PUSH)), "###|#@#|###")
    assert lines == ["", *"DSWAAWSD", ""]


def test_more_than_a_hundred_cases_get_the_same_answers_every_run(monkeypatch):
    levels = random_levels(130, 7, 8, 3, solvable=True)
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    first = answers(*levels)
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    assert answers(*levels) == first


def test_levels_at_the_judges_limits_and_past_them():
    corridor = open_room(3, 85, "@$".ljust(82) + ".")
    six_boxes = open_room(20, 20, "@$.", *[" $."] * 5)
    answers(OPEN_ROOM, *orientations(corridor), six_boxes, open_room(256, 256, "@$ ."))


@pytest.mark.parametrize(
    ("options", "moves"),
    [(["--method", "bfs"], 10), (["--optimal", "pushes-moves"], 10), (["--optimal", "moves"], 8)],
)
def test_fewest_pushes_or_moves(options, moves):
    (answer,) = answers(TRADE_OFF, options=options)
    assert len(answer) == moves


CLEAN = batch(ONE_PUSH, RAGGED, SOLVED)
AS_SAVED = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "PowerShell's >": f"\ufeff{CLEAN}".replace("\n", "\r\n").encode("utf-16le"),
    "big-endian UTF-16": f"\ufeff{CLEAN}".encode("utf-16be"),
    "stripped spaces": "\n".join(line.rstrip() for line in CLEAN.split("\n")),
    "extra spaces": CLEAN.replace("\n", "   \n"),
    "blank lines": "\n" + CLEAN.replace("\n3 ", "\n\n3 ").replace("\n4 ", "\n \n\n4 ") + "\n\n",
    "no final newline": CLEAN.rstrip(),
    "loose numbers": CLEAN.replace("3 5", " 3\t 5"),
    "spaces outside the walls": batch("       | ##### | #@$.# | ##### |       ", RAGGED, SOLVED),
    "an outside row stripped to nothing": batch("| #####| #@$.#| #####", RAGGED, SOLVED),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_input_as_people_save_it(text):
    done = run(stdin=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "D\nDD\n\n", "")


MALFORMED = {
    "empty": ("", 1, "empty"),
    "another format": ("; 1\n#####\n", 1, "`sokoban solve` reads other formats"),
    "no end of rows": ("1\n3 5\n" + "#####\n" * 200_000, 2, "found 131,072 or more"),
    "no count": ("#####\n", 1, "expected the number of cases"),
    "negative count": ("-1\n", 1, "expected the number of cases"),
    "endless count": ("9" * 5000, 1, "expected the number of cases"),
    "cut short": (CLEAN[:-5], 11, "expected 3 rows, found 2"),
    "count too high": ("4" + CLEAN[1:], 1, "gives 4 cases, but the file ends after 3"),
    "count too low": ("2" + CLEAN[1:], 11, "more cases than the 2"),
    "half a size": (CLEAN.replace("4 8", "4"), 6, "expected a size"),
    "too many rows": (CLEAN.replace("4 8", "3 8"), 6, "expected 3 rows, found 4"),
    "row too long": (CLEAN.replace("3 5", "3 4"), 3, "expected 4 tiles, found 5"),
    "no cells": ("1\n0 0\n", 2, "no cells"),
    "absurd size": ("1\n999999999 999999999\n", 2, "too large"),
    "one cell too many": ("1\n1 65537\n#\n", 2, "the limit is 65,536 cells"),
    "UTF-16 with no mark": (CLEAN.encode("utf-16le"), 1, "--encoding utf-16le"),
}


@pytest.mark.parametrize(("text", "line", "cause"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_file_gets_a_message_and_no_answers(text, line, cause):
    done = run(stdin=text)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"sokoban: <stdin>, line {line}: ")
    assert cause in done.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16le", "utf-32"])
def test_another_encoding(encoding):
    assert run("--encoding", encoding, stdin=CLEAN.encode(encoding)).stdout == "D\nDD\n\n"


def test_a_file_that_cannot_be_read(tmp_path):
    for path in (tmp_path / "missing.txt", tmp_path):
        done = run(path)
        assert (done.returncode, done.stdout) == (2, "")
        assert str(path) in done.stderr


NO_ANSWER = {
    "no player": ("#####|# $.#|#####", 2, "no players"),
    "two players": (TWO_PLAYERS, 2, "2 players"),
    "more boxes": ("######|#@$$.#|######", 2, "2 boxes but 1 target"),
    "more targets": ("######|#@$..#|######", 2, "1 box but 2 targets"),
    "unknown tile": ("######|#@$.?#|######", 2, "unknown tile '?'"),
    "open to the outside": ("#####|#@$. |#####", 2, "walk off the board"),
    "unsolvable": (DEAD, 1, "no solution"),
    "walled-off box": ("########|#@$..#$#|########", 1, "no solution"),
}


@pytest.mark.parametrize(("board", "status", "cause"), NO_ANSWER.values(), ids=NO_ANSWER)
def test_a_case_with_no_answer_keeps_the_lines_aligned(board, status, cause):
    done = run(stdin=batch(ONE_PUSH, board, RAGGED))
    assert (done.returncode, done.stdout) == (status, "D\n-\nDD\n")
    (message,) = done.stderr.splitlines()
    assert "case 2: " in message
    assert cause in message


def test_a_walled_off_box_on_a_target_is_fine():
    assert answers("#######|#@$.#*#|#######") == ["D"]


@pytest.mark.parametrize(
    ("others", "status"), [([], 3), ([DEAD], 1), ([TWO_PLAYERS], 2), ([TWO_PLAYERS, DEAD], 2)]
)
def test_the_memory_limit_and_the_order_of_exit_statuses(others, status):
    done = run("--method", "bfs", "--memory-limit", "1M", stdin=batch(OPEN_ROOM, ONE_PUSH, *others))
    assert (done.returncode, done.stdout) == (status, "-\nD\n" + "-\n" * len(others))
    assert "case 1: the search ran out of memory" in done.stderr


def test_the_time_limit():
    done = run("--method", "bfs", "--time-limit", "0.02", stdin=batch(OPEN_ROOM, ONE_PUSH))
    assert (done.returncode, done.stdout) == (3, "-\nD\n")
    assert "case 1: the search ran out of time" in done.stderr


@pytest.mark.parametrize("words", [["--memory-limit", "lots"], ["--method", "luck"], ["a", "b"]])
def test_bad_options(words):
    done = run(*words, stdin=CLEAN)
    assert (done.returncode, done.stdout) == (2, "")
    assert words[-1] in done.stderr


def test_help_and_version():
    done = run("--help")
    assert done.returncode == 0
    assert "(default: 2G," in " ".join(done.stdout.split())
    assert run("--version").stdout == f"sokoban {sokoban.__version__}\n"


def start(*words):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *words], text=True, cwd=ROOT, **APART, **streams)


def test_a_terminal_on_standard_input_gets_the_help():
    assert "commands (each has" in at_terminal(COMMAND, "Draw a level", ROOT)


@pytest.mark.parametrize("cases", [1, 5000], ids=["at the last flush", "midway"])
def test_a_closed_pipe_ends_it_quietly(cases):
    with start() as process:
        process.stdout.close()
        process.stdin.write(batch(*[RAGGED] * cases))
        process.stdin.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141


def test_ctrl_c_ends_a_search_quietly_and_keeps_the_answers_so_far():
    with start("--method", "bfs") as process:
        process.stdin.write(batch(ONE_PUSH, DEAD, OPEN_ROOM))
        process.stdin.close()
        assert "case 2" in process.stderr.readline()
        time.sleep(0.05)
        press_ctrl_c(process)
        assert (process.stdout.read(), process.stderr.read()) == ("D\n-\n", "")
    assert process.returncode == 130


def test_no_answer_waits_for_a_slow_case():
    with start("--method", "bfs") as process:
        process.stdin.write(batch(ONE_PUSH, OPEN_ROOM))
        process.stdin.close()
        assert process.stdout.readline() == "D\n"
        process.kill()
        assert process.stdout.read() == ""


@pytest.mark.parametrize("words", [[], ["--help"], ["solve", "-"]])
def test_an_unbuilt_tree_says_how_to_build_it(tmp_path, words):
    binaries = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(ROOT / "sokoban", tmp_path / "sokoban", ignore=binaries)
    # Without `site`, an editable install cannot lend its core.
    command = [sys.executable, "-S", "-m", "sokoban", *words]
    done = subprocess.run(command, input=CLEAN, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2
    (message,) = done.stderr.splitlines()
    assert "run `pip install .`" in message


def test_a_misspelt_command():
    assert "slove: No such file or command" in run("slove", "examples/levels.xsb").stderr
