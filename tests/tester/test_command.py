"""`sokoban test`, as a process: its arguments, its report and its exit statuses."""

import json
import re
import signal
import subprocess
import sys

import pytest

from tests.process import COMMAND, run

CORRIDOR = "#####\n#@$.#\n#####\n"


@pytest.fixture
def corridor(tmp_path):
    (tmp_path / "corridor.xsb").write_text(CORRIDOR)
    return "--tests", tmp_path / "corridor.xsb"


def python(source):
    return "--", sys.executable, "-S", "-c", source


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        (b"D\n", "accepted"),
        (b"\xef\xbb\xbfDA \r\n\r\n", "accepted"),
        (b"D", "accepted"),
        (b"\n", "wrong-answer"),
        (b"", "presentation"),
        (b"D\nD\n", "presentation"),
        (b"\xff\x1b[2J\n", "presentation"),
        ("D\n".encode("utf-16"), "accepted"),
        ("D\n".encode("utf-16le"), "presentation"),
    ],
)
def test_the_output_is_read_as_a_checker_reads_it(output, verdict, corridor):
    done = run("test", "--json", *corridor, *python(f"import os; os.write(1, {output})"))
    result = json.loads(done.stdout)
    assert (result["verdict"], done.returncode) == (verdict, verdict != "accepted")
    assert (result["input"] is None) == (verdict == "accepted")


def test_a_crash_shows_standard_error_as_text(corridor):
    done = run("test", *corridor, *python("import os; os.write(2, b'\\x1b[2Joops'); os._exit(7)"))
    assert "\\x1b[2Joops" in done.stdout.splitlines()
    assert done.stdout.endswith("crash: exited with status 7\n")


def test_the_cause_of_a_crash_is_named(corridor):
    source, cause = "import os; os.kill(os.getpid(), 11)", "SIGSEGV"
    if sys.platform == "win32":
        cause = "an access violation (0xC0000005)"
        source = "import ctypes; ctypes.windll.kernel32.ExitProcess(0xC0000005)"
    done = run("test", *corridor, *python(source))
    assert done.stdout.endswith(f"crash: was ended by {cause}\n")
    assert "-fsanitize=address" in done.stdout


def test_a_verdict_by_the_wall_clock_gives_both_times(corridor):
    done = run("test", "--time-limit", 0.1, *corridor, *python("import time; time.sleep(60)"))
    times = r"[\d.]+ s by the wall clock, and 0\.\d+ s of CPU time"
    assert re.search(f"time limit: still waiting or running after {times}$", done.stdout)


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGCHLD")
def test_an_ignored_sigchld_loses_no_exit_status(corridor, tmp_path):
    done = subprocess.run(
        [*COMMAND, "test", *corridor, *python("raise SystemExit(7)")],
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        capture_output=True,
        cwd=tmp_path,
    )
    assert done.stdout.endswith(b"crash: exited with status 7\n")


def test_a_failures_input_is_saved_once_and_replaces_nothing(corridor, tmp_path):
    (tmp_path / "failure-1.in").write_text("mine")
    (tmp_path / "failure-2.in").mkdir()
    assert "saved in failure-3.in" in run("test", *corridor, *python("print()")).stdout
    result = json.loads(run("test", "--json", *corridor, *python("print()")).stdout)
    assert (result["input_file"], result["input"]) == (
        "failure-3.in",
        (tmp_path / "failure-3.in").read_text(),
    )
    assert (tmp_path / "failure-1.in").read_text() == "mine"


def test_a_long_input_is_summed_up_with_its_slow_case(tmp_path):
    """Only the whole batch is too slow, and its last case takes most of the time."""
    source = """
import sys, time
lines = sys.stdin.read().splitlines()
while time.process_time() < 0.3 * ("#.xo#" in lines) + 0.3 * (lines[0] == "12"): pass
print(*("DA"[row == "#.xo#"] for row in lines[3::4]), sep="\\n")
"""
    levels = f"{CORRIDOR}\n" * 11 + CORRIDOR[::-1]
    done = run("test", "--tests", "-", "--time-limit", 0.5, *python(source), stdin=levels)
    assert "Input, saved in failure-1.in: 12 cases\n\nCase 12, which is slow:\n" in done.stdout
    assert re.search(r"took over 0.5 s of CPU time; case 12 alone takes 0.3\d s$", done.stdout)
    assert done.stdout.count("3 5\n") == 1
    assert (tmp_path / "failure-1.in").read_text().count("3 5\n") == 12


def test_options_after_the_program_are_its_own(corridor):
    source = "import sys; print('D' * (sys.argv[1:] == ['--json', '--', '*']))"
    done = run("test", *corridor, *python(source), "--json", "--", "*")
    assert done.stdout.splitlines()[-1].startswith("accepted: 1 case,")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--"], "no program to test"),
        (["--", "./no-such-program"], "cannot start ./no-such-program"),
        (["--", "python3 solver.py"], "each argument is a word of its own"),
        (["--", "./solver.py"], "put its interpreter first"),
        (["--", ""], "cannot start"),
    ],
)
def test_a_program_that_cannot_start(words, message, tmp_path):
    (tmp_path / "solver.py").write_text("print()")
    done = run("test", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("#####\n#$@.#\n#####\n", "line 5: level 2 has no solution"),
        (f"{'#' * 86}\n#@$.{' ' * 81}#\n{'#' * 86}\n", "level 2 has 258 cells"),
        ("#########\n#@******#\n#########\n", "level 2 has 6 boxes"),
        ("#####\n#@$ #\n#####\n", "1 box but 0 targets"),
    ],
)
def test_an_unfair_level_is_refused(board, message):
    done = run("test", "--tests", "-", "--", *COMMAND, stdin=f"{CORRIDOR}\n{board}")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_file_is_fed_in_the_judges_form_100_levels_a_run():
    source = "import sys; text = sys.stdin.read(); print('D\\n' * text.count('######\\n##ox.#'))"
    ragged = " #####\n##@$.#\n######\n\n"
    done = run("test", "--tests", "-", *python(source), stdin=ragged * 101)
    names = [line.partition(": ")[0] for line in done.stdout.splitlines()]
    assert names[:2] == ["<stdin>, levels 1-100", "<stdin>, levels 101-101"]
    assert names[-2:] == ["Only your levels were tried. For more, leave out --tests.", "accepted"]


LOST_GAME = """\
Before move 2:
   12345
 1 #####
 2 #   #
 3 # xo#  <- A goes left from here
"""


def test_the_report_draws_the_move_that_lost_the_game():
    board = "#####\n#   #\n# $ #\n# .@#\n#####\n"
    source = "import sys; print('WA' if '#   #\\n# x #\\n# .o#' in sys.stdin.read() else '-')"
    done = run("test", "--tests", "-", *python(source), stdin=board)
    assert LOST_GAME in done.stdout
    verdict = done.stdout.splitlines()[-1]
    assert verdict.startswith(
        "wrong answer: move 2 (left) lost the game; the box at row 3, column 2"
    )
