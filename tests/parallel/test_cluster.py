"""Solving on a real Dask cluster, which lives on the loopback interface."""

import itertools
import json
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

import sokoban
from sokoban import Level, SokobanError, solve_many
from sokoban._limits import Limits
from sokoban.errors import SokobanWarning
from sokoban.parallel.batch import map_in_order
from sokoban.result import Result
from tests.process import COMMAND, ROOT, run
from tests.samples import CORRIDOR, OPEN_ROOM, corridor

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")

QUIET = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}


@pytest.fixture(scope="module", autouse=True)
def _wait_for_restarts():
    """A `LocalCluster` would drop a killed worker that a slow machine takes 15 s to restart."""
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}):
        yield


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **QUIET) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def busy_workers(client):
    """Return the ids of the processes that are running a task."""
    workers = client.run(lambda dask_worker: dask_worker.state.executing_count and os.getpid())
    return [pid for pid in workers.values() if pid]


def wait_for(condition):
    for _ in range(2000):
        if value := condition():
            return value
        time.sleep(0.01)
    pytest.fail("waited in vain")


def test_leaving_ends_the_searches(client):
    def progress(_):
        if busy_workers(client):
            raise KeyboardInterrupt

    address = client.scheduler.address
    with pytest.raises(KeyboardInterrupt):
        next(solve_many([Level(OPEN_ROOM)], method="bfs", scheduler=address, progress=progress))
    wait_for(lambda: not busy_workers(client))


def test_a_killed_worker_loses_nothing(client, tmp_path):
    quick = [f"{corridor(length)}\n\n" for length in range(1, 41)]
    (tmp_path / "levels").write_text("".join([*quick, f"{OPEN_ROOM}\n" * 2, *quick * 20]))
    options = ["--json", "--method", "bfs", "--time-limit", "1"]
    command = [*COMMAND, "solve", tmp_path / "levels", *options]
    command += ["--scheduler", client.scheduler.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as process:
        lines = [process.stdout.readline() for _ in quick]
        psutil.Process(wait_for(lambda: busy_workers(client))[0]).kill()
        lines += process.stdout
    moves = [json.loads(line)["moves"] for line in lines]
    assert moves == [*range(1, 41), None, None, *[*range(1, 41)] * 20]
    assert process.returncode == 3


def test_a_scheduler_that_goes_away_ends_the_run():
    def progress(_):
        cluster.close()

    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **QUIET) as cluster:
        address = cluster.scheduler_address
        results = solve_many([Level(OPEN_ROOM)], method="bfs", scheduler=address, progress=progress)
        with pytest.raises(SokobanError, match="the cluster at"):
            next(results)


def test_an_address_with_no_scheduler(monkeypatch):
    monkeypatch.setattr("sokoban.parallel.cluster.CONNECT_SECONDS", 0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SokobanError, match="no Dask scheduler"):
            next(solve_many([], scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}"))


def limit_given(_, limits):
    return Result("solved", "", limits.memory, 0)


def test_a_search_keeps_within_its_workers_own_memory():
    def limits(memory_limit):
        results = map_in_order(
            limit_given, range(9), Limits(None, memory_limit), None, None, address
        )
        return [result.nodes for result in results]

    size = {"n_workers": 1, "threads_per_worker": 2, "memory_limit": 300 << 20}
    with distributed.LocalCluster(**size, **QUIET) as cluster:
        address = cluster.scheduler_address
        assert 30 << 20 < limits(2 << 30)[0] < 105 << 20
        assert limits(1000)[0] == 500
        pids = cluster.workers[0].pid
        (result,) = solve_many([Level(OPEN_ROOM)], method="bfs", scheduler=address)
        assert (result.status, result.nodes > 0) == ("memory-limit", True)
        assert cluster.workers[0].pid == pids


def deadly(number, _):
    if number == 40:
        psutil.Process().kill()
    return Result("solved", "", number, 0)


@pytest.mark.filterwarnings("ignore::sokoban.errors.SokobanWarning")
def test_a_level_that_kills_workers_meets_its_limit_and_the_rest_go_on():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),  # For a dead one's results.
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **QUIET) as cluster,
    ):
        address = cluster.scheduler_address
        results = list(map_in_order(deadly, range(80), Limits(None, 1000), None, None, address))
    assert results.pop(40).status == "memory-limit"
    assert [result.nodes for result in results if result] == [*range(40), *range(41, 80)]


def test_waiting_for_the_first_worker_says_so():
    with distributed.LocalCluster(n_workers=0, threads_per_worker=1, **QUIET) as cluster:
        command = [*COMMAND, "solve", "examples/levels.xsb", "--scheduler"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*command, cluster.scheduler_address], cwd=ROOT, **pipes) as process:
            notice = process.stderr.readline()
            cluster.scale(1)
            assert "Solved 4 of 4" in process.communicate()[0]
        assert notice == f"sokoban: waiting for a worker to join {cluster.scheduler_address}\n"


@pytest.mark.filterwarnings("error::sokoban.errors.SokobanWarning")
def test_losing_the_last_worker_says_so(monkeypatch):
    def progress(_):
        cluster.scale(0)

    monkeypatch.setattr("sokoban.parallel.cluster.POLL_SECONDS", 0)
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **QUIET) as cluster:
        address = cluster.scheduler_address
        results = solve_many([Level(OPEN_ROOM)], method="bfs", scheduler=address, progress=progress)
        with pytest.raises(SokobanWarning, match="waiting for a worker"):
            next(results)


@pytest.fixture
def make_a_worker_old(client):
    def set_version(version):
        __import__("sokoban").__version__ = version

    wait_for(lambda: len(client.nthreads()) == 2)
    worker = [min(client.nthreads())]
    yield lambda: client.run(set_version, "0.0.1", workers=worker)
    client.run(set_version, sokoban.__version__, workers=worker)


def test_a_worker_of_another_version_is_refused(client, make_a_worker_old):
    make_a_worker_old()
    done = run("solve", "--scheduler", client.scheduler.address, stdin=CORRIDOR)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"a worker has sokoban 0.0.1: install {sokoban.__version__} there\n" in done.stderr


def test_so_is_one_that_turns_up_later(client, make_a_worker_old):
    results = solve_many(itertools.repeat(corridor(1)), scheduler=client.scheduler.address)
    assert next(results)
    make_a_worker_old()
    with pytest.raises(SokobanError, match=r"has sokoban 0\.0\.1"):
        all(itertools.islice(results, 100_000))


def test_missing_dask_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ImportError, match=r"pip install distributed$"):
        next(solve_many([], scheduler="tcp://127.0.0.1:0"))
