"""A program is run without a shell, held to its limits, and ended with all that it started."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from sokoban.tester.program import OUTPUT_LIMIT, ProcessTree, Program
from tests.process import COMMAND, ROOT
from tests.terminal import APART, IS_WINDOWS, kill, press_ctrl_c

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands over orphans")
follows_orphans = pytest.mark.skipif(sys.platform == "darwin", reason="macOS loses a daemon")

SLEEPER = [sys.executable, "-c", "import time; time.sleep(60)"]


def run(source, *words, text="", time_limit=30, memory_limit=200 << 20):
    return Program([sys.executable, "-c", source, *words], time_limit, memory_limit).run(text)


def test_arguments_and_input_arrive_as_they_are():
    words = ["$HOME", "a b; *", "--"]
    done = run("import sys; print(sys.argv[1:], input()); sys.exit('bye')", *words, text="7\n")
    assert (done.status, done.limit_met) == (1, None)
    assert (done.output.decode().strip(), done.errors.strip()) == (f"{words} 7", b"bye")


def test_a_program_need_not_read_its_input():
    assert run("pass", text="#" * 10**6).status == 0


@pytest.mark.parametrize(
    "source", ["while True: pass", "import os, time; os.close(1); time.sleep(60)"]
)
def test_a_hang_is_ended(source):
    assert run(source, time_limit=0.2).limit_met == "time"


def test_a_flood_is_cut_off():
    done = run("while True: print('W' * 9999)")
    assert (done.limit_met, len(done.output)) == ("output", OUTPUT_LIMIT)


def test_any_amount_of_standard_error_is_allowed():
    done = run("import sys; sys.stderr.write('x' * 30_000_000 + 'end')")
    assert (done.status, done.limit_met) == (0, None)
    assert done.errors.endswith(b"xend")
    assert len(done.errors) < 10_000


def test_the_memory_of_children_counts():
    hog = "import time; data = b'1' * (120 << 20); time.sleep(60)"
    source = "import subprocess, sys; subprocess.Popen([sys.executable, '-c', sys.argv[1]]); "
    assert run(source + hog, hog).limit_met == "memory"


def test_memory_that_is_only_reserved_or_that_is_the_testers_does_not_count():
    done = run("import mmap; block = mmap.mmap(-1, 1 << 30)", memory_limit=25 << 20)
    assert (done.status, done.limit_met) == (0, None)


@follows_orphans
@pytest.mark.parametrize("is_daemon", [False, True])
@pytest.mark.parametrize("ending", ["", "time.sleep(60)"])
def test_children_are_ended_and_nothing_else_is(is_daemon, ending):
    start = f"subprocess.Popen({SLEEPER}, start_new_session={is_daemon})"
    with subprocess.Popen(SLEEPER, start_new_session=True) as bystander:
        source = f"import subprocess, time; print({start}.pid, flush=True); {ending}"
        # Wine may report this process's memory for a child that is still starting.
        done = run(source, time_limit=2, memory_limit=sys.maxsize)
        is_spared = bystander.poll() is None
        bystander.kill()
    assert is_spared
    assert done.limit_met == ("time" if ending else None)
    assert not psutil.pid_exists(int(done.output))


def hang_up(process):
    """Close its terminal, upon which Windows ends a process outright."""
    if IS_WINDOWS:
        return process.kill()
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        process.terminate()
        pytest.skip("the tester would inherit that it is ignored")
    return process.send_signal(signal.SIGHUP)


@pytest.mark.parametrize("stop", [press_ctrl_c, kill, hang_up])
def test_the_program_does_not_outlive_the_tester(stop, tmp_path):
    note = tmp_path / "pid"
    source = f"import os, time; print(os.getpid(), file=open({str(note)!r}, 'w')); time.sleep(60)"
    words = [*COMMAND, "test", "--time-limit", "60", "--", sys.executable, "-c", source]
    with subprocess.Popen(words, cwd=ROOT, stderr=subprocess.PIPE, **APART) as tester:
        while not (note.exists() and note.read_text()):
            assert tester.poll() is None
            time.sleep(0.01)
        program = psutil.Process(int(note.read_text()))
        stop(tester)
        assert tester.communicate()[1] == b""
    assert psutil.wait_procs([program], timeout=10)[1] == []


@on_linux
def test_the_orphan_of_a_job_that_the_tester_inherited_is_spared():
    """A shell that `exec`s the tester leaves it the shell's jobs."""
    job_source = f"""
import subprocess, sys
input()
print(subprocess.Popen({SLEEPER}, start_new_session=True, stdout=subprocess.DEVNULL).pid)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", job_source], **pipes) as job:
        tree = ProcessTree()
        orphan = psutil.Process(int(job.communicate(b"\n")[0]))
    tree.kill()
    assert orphan.is_running()
    orphan.kill()
    orphan.wait()


@on_linux
def test_processor_time_is_capped_beyond_what_the_time_limit_allows():
    source = """
import resource, time
while (cap := resource.getrlimit(resource.RLIMIT_CPU)[1]) == resource.RLIM_INFINITY:
    time.sleep(0.01)
print(cap)
"""
    assert int(run(source, time_limit=10).output) > 10 * psutil.cpu_count()
