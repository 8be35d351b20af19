"""A program is run without a shell, held to its limits, and ended with all that it started."""

import os
import shutil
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

SLEEPER = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]


def run(source, *words, text="", time_limit=30, memory_limit=200 << 20):
    return Program([sys.executable, "-S", "-c", source, *words], time_limit, memory_limit).run(text)


def test_arguments_and_input_arrive_as_they_are():
    words = ["$HOME", "a b; *", "--"]
    done = run("import sys; print(sys.argv[1:], input()); sys.exit('bye')", *words, text="7\n")
    assert (done.status, done.limit_met) == (1, None)
    assert (done.output.decode().strip(), done.errors.strip()) == (f"{words} 7", b"bye")


def test_a_program_need_not_read_its_input():
    assert run("pass", text="#" * 10**6).status == 0


def test_a_hang_is_ended():
    assert run("while True: pass", time_limit=0.2).limit_met == "time"
    assert run("import os, time; os.close(1); time.sleep(60)", time_limit=0.1).limit_met == "wall"


def test_waiting_takes_none_of_the_time():
    done = run("import time; time.sleep(0.3)", time_limit=0.25)
    assert (done.limit_met, done.seconds < 0.25 < done.wall_seconds) == (None, True)


def test_the_time_of_children_counts_once():
    work = [sys.executable, "-c", "import time\nwhile time.process_time() < 0.2: pass"]
    done = run(f"import subprocess; [subprocess.run({work}) for _ in range(2)]")
    assert 0.3 < done.seconds < 0.7


@on_linux
def test_memory_is_seen_after_the_main_thread_has_exited():
    source = """
import ctypes, threading, time
def hog(): time.sleep(0.1); data = b'1' * (60 << 20); time.sleep(60)
threading.Thread(target=hog).start()
ctypes.CDLL(None).pthread_exit(None)
"""
    assert run(source, time_limit=2, memory_limit=40 << 20).limit_met == "memory"


@on_linux
def test_memory_that_a_fork_shares_counts_once():
    source = "import os, time; data = b'1' * (120 << 20); os.fork(); time.sleep(0.1)"
    assert run(source).limit_met is None


JAVA = """
public class Main {
    static Object garbage;
    public static void main(String[] words) {
        int[] table = new int[Integer.parseInt(words[0]) << 18];
        for (int i = 0; i < 10000; i++) garbage = new int[20000];
        System.err.print(table.length >> 18);
    }
}
"""


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_java_is_told_the_limit(tmp_path):
    (tmp_path / "Main.java").write_text(JAVA)
    subprocess.run(["javac", "Main.java"], cwd=tmp_path, check=True)

    def java(*words):
        return Program(["java", "-cp", str(tmp_path), *words], 30, 256 << 20).run("")

    for *options, megabytes in ["180"], ["-Xmx96m", "-XX:+UseG1GC", "10"], ["-Xms256m", "1"]:
        done = java(*options, "Main", megabytes)
        assert (done.status, done.limit_met, done.errors) == (0, None, megabytes.encode())
    assert java("Main", "300").limit_met == "memory"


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
        done = run(source, time_limit=0.15, memory_limit=sys.maxsize)
        is_spared = bystander.poll() is None
        bystander.kill()
    assert is_spared
    assert done.limit_met == ("wall" if ending else None)
    assert not psutil.pid_exists(int(done.output))


def heed_the_terminal():
    """A child of `nohup` or of a background job would inherit that these are ignored."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)


def hang_up(process):
    """Close its terminal, upon which Windows ends a process outright."""
    return process.kill() if IS_WINDOWS else process.send_signal(signal.SIGHUP)


def press_ctrl_backslash(process):
    return kill(process) if IS_WINDOWS else process.send_signal(signal.SIGQUIT)


@pytest.mark.parametrize("stop", [press_ctrl_c, kill, hang_up, press_ctrl_backslash])
def test_the_program_does_not_outlive_the_tester(stop, tmp_path):
    note = tmp_path / "pid"
    source = f"import os, time; print(os.getpid(), file=open({str(note)!r}, 'w')); time.sleep(60)"
    words = [*COMMAND, "test", "--time-limit", "60", "--", sys.executable, "-c", source]
    options = {"preexec_fn": None if IS_WINDOWS else heed_the_terminal, **APART}
    with subprocess.Popen(words, cwd=ROOT, stderr=subprocess.PIPE, **options) as tester:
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
        tree = ProcessTree({**os.environ})
        orphan = psutil.Process(int(job.communicate(b"\n")[0]))
    tree.close()
    assert orphan.is_running()
    orphan.kill()
    orphan.wait()


@on_linux
def test_cpu_time_is_capped_beyond_what_the_time_limit_allows():
    source = """
import resource, time
while (cap := resource.getrlimit(resource.RLIMIT_CPU)[1]) == resource.RLIM_INFINITY:
    time.sleep(0.01)
print(cap)
"""
    assert int(run(source, time_limit=10).output) > 20
