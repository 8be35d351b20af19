"""The defaults follow the container, and a memory limit bounds the process."""

import os
import platform
import subprocess
import sys

import psutil
import pytest

from sokoban import Level, Table, _system, improve, solve
from sokoban._limits import SLICE, Limits, default_memory_limit
from sokoban.parallel import batch
from sokoban.solver import solve_within
from tests.process import ROOT
from tests.samples import CORRIDOR, OPEN_ROOM, ROOM

MB = 1 << 20
V1 = "4:memory:/pod/job\n2:cpu,cpuacct:/pod/job\n1:name=systemd:/\n0::/"
V2 = "0::/pod/job"
V1_NO_LIMIT = 9223372036854771712


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    """Put the process in these groups, on a machine of 64 cores and 64 GB."""
    monkeypatch.setattr(Limits, "_machine_default", None)
    monkeypatch.setattr(_system, "_MEMBERSHIP", str(tmp_path / "membership"))
    monkeypatch.setattr(_system, "_CGROUPS", str(tmp_path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(_system, "_physical_memory", lambda: 64 << 30)

    def cgroups(membership, files):
        for name, value in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{value}\n")

    return cgroups


@pytest.mark.parametrize(
    ("membership", "files", "megabytes"),
    [
        ("", {}, 65536),
        ("0::/", {"memory.max": 256 * MB}, 256),
        (V2, {"pod/job/memory.max": "max"}, 65536),
        (V2, {"pod/job/memory.max": 512 * MB, "pod/memory.max": 300 * MB}, 300),
        (V2, {"pod/job/memory.max": "max", "pod/job/memory.high": 100 * MB}, 100),
        (V2, {"pod/other/memory.max": MB}, 65536),
        (V1, {"memory/pod/job/memory.limit_in_bytes": 256 * MB}, 256),
        (V1, {"memory/pod/job/memory.limit_in_bytes": V1_NO_LIMIT}, 65536),
        (V1, {"memory/memory.limit_in_bytes": 128 * MB}, 128),  # As Docker mounts it.
    ],
)
def test_the_memory_of_a_cgroup(cgroups, membership, files, megabytes):
    cgroups(membership, files)
    assert _system.memory_allowance() == min(megabytes * MB, sys.maxsize)


def test_the_memory_of_the_machine(monkeypatch):
    monkeypatch.setattr(_system, "_groups", lambda _: ())
    assert _system.memory_allowance() == min(psutil.virtual_memory().total, sys.maxsize)


@pytest.mark.parametrize("limit", [2 << 30, 8 << 30, 1 << 70, float("inf")])
def test_a_limit_may_be_more_than_a_size_holds(limit):
    level = Level(ROOM)
    assert solve(level, memory_limit=limit, optimal="moves").moves == 2
    assert Table(level, memory_limit=limit).distance(level) == 2
    assert improve(level, "RlrR", memory_limit=limit).moves == 2


def v1_quota(group, quota):
    return {f"{group}/cpu.cfs_quota_us": quota, f"{group}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("", {}, 64),
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        (V2, {"pod/job/cpu.max": "max 100000"}, 64),
        (V2, {"pod/job/cpu.max": "800000 100000", "pod/cpu.max": "300000 100000"}, 3),
        (V1, v1_quota("cpu/pod/job", 400_000), 4),
        (V1, v1_quota("cpu/pod/job", -1), 64),
        (V1, v1_quota("cpu", 10_000), 1),
    ],
)
def test_the_cores_of_a_cgroup(cgroups, membership, files, cores):
    cgroups(membership, files)
    assert _system.usable_cores() == cores
    assert batch.default_jobs() == cores or sys.maxsize < 1 << 32  # There, memory allows fewer.


@pytest.mark.parametrize(
    ("allowed", "limit"), [(65536, 2048), (2048, 1536), (256, 192), (64, 32), (32, 8)]
)
def test_the_default_limit_leaves_room_for_python(allowed, limit):
    assert default_memory_limit(allowed * MB) == limit * MB


def test_no_more_jobs_than_there_is_memory_for_their_interpreters(cgroups):
    cgroups("0::/", {"memory.max": 256 * MB})
    assert batch.default_jobs() == 3


def test_a_small_level_asks_the_system_only_if_it_outlasts_its_first_slice(cgroups):
    cgroups("0::/", {"memory.max": 256 * MB})
    assert solve(Level(CORRIDOR))
    assert Limits._machine_default is None
    solve(Level(OPEN_ROOM), method="bfs", time_limit=0)
    assert Limits._machine_default == 192 * MB


def test_judge_mode_starts_without_reading_its_cgroup():
    script = """
import runpy, sys
sys.addaudithook(lambda event, args: event == "open" and print(args[0], file=sys.stderr))
runpy.run_module("sokoban", run_name="__main__")
"""

    def opened(*words):
        command = [sys.executable, "-c", script, *words, "examples/judge.txt"]
        return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True).stderr

    assert "/proc/self/cgroup" not in opened()
    assert "/proc/self/cgroup" in opened("solve")


def test_nodes_and_work_end_a_search_at_the_end_of_a_slice():
    def nodes_by_slice(**limits):
        seen = []
        result = solve_within(Level(OPEN_ROOM), Limits(progress=seen.append, **limits), "bfs")
        assert (result.status, result.nodes) == ("time-limit", seen[-1])
        return seen

    seen = nodes_by_slice(work_limit=3 * SLICE)
    assert len(seen) == 1 + 3
    assert nodes_by_slice(node_limit=seen[1]) == seen[:3]


def command(script, *words, stdin=""):
    """Run the command line in a process that has first run `script`."""
    script += "\nfrom sokoban.__main__ import main\nraise SystemExit(main())"
    words = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(words, input=stdin, capture_output=True, text=True, cwd=ROOT)


def test_a_search_keeps_to_its_container_by_default(cgroups, tmp_path):
    cgroups("0::/", {"memory.max": 36 * MB})
    script = f"""
from sokoban import _system
_system._MEMBERSHIP, _system._CGROUPS = {_system._MEMBERSHIP!r}, {_system._CGROUPS!r}
"""
    done = command(script, "solve", "--json", "--method", "bfs", stdin=OPEN_ROOM)
    assert f'"status": "memory-limit", "memory_limit": {9 * MB},' in done.stdout


REPORT_PEAK = """
import atexit, re, sys
def report():
    with open("/proc/self/status") as status:
        print(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1], file=sys.stderr)
atexit.register(report)
"""
needs_glibc = pytest.mark.skipif(
    platform.libc_ver()[0] != "glibc" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="measures glibc's allocator",
)


def peak(*words, stdin):
    return int(command(REPORT_PEAK, *words, stdin=stdin).stderr.split()[-1]) << 10


@needs_glibc
def test_the_limit_bounds_all_the_jobs_together():
    words = ["solve", "--method", "bfs", "--jobs", 8, "--memory-limit"]
    at_rest, full = (peak(*words, size, stdin=f"{OPEN_ROOM}\n" * 8) for size in ("1K", "32M"))
    assert 16 * MB < full - at_rest < 40 * MB


@needs_glibc
@pytest.mark.parametrize("kind", ["gif", "svg"])
def test_a_picture_is_not_held_in_memory(kind):
    if kind == "gif":
        pytest.importorskip("PIL")
    words = ["show", "--to", kind, "-o", os.devnull, "--moves"]
    level = "######\n# @$.#\n######\n"
    short, long = (peak(*words, "lr" * count, stdin=level) for count in (1, 50_000))
    assert long - short < 5 * MB
