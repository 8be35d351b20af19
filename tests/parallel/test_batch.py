"""`solve_many`, on every kind of worker."""

import itertools
import multiprocessing
import os
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from math import inf
from queue import SimpleQueue

import pytest

import sokoban
from sokoban import Level, solve_many
from sokoban._limits import Limits
from sokoban.parallel import batch, chunk, dispatch
from sokoban.parallel.workers import LocalWorkers, _Job
from sokoban.result import Result
from tests.samples import DEAD, OPEN_ROOM, corridor

LENGTHS = [1 + number % 23 for number in range(1500)]
LEVELS = [corridor(length) for length in LENGTHS]


@pytest.mark.parametrize("jobs", [None, 1, 2, 5])
def test_results_come_in_order(jobs):
    assert [result.moves for result in solve_many(LEVELS, jobs=jobs)] == LENGTHS
    assert list(solve_many([], jobs=jobs)) == []


def test_chunks_cross_to_processes(monkeypatch):
    """A thread takes over from a child that dies, so the results alone would prove nothing."""
    answered, exchange = [], _Job._in_process

    def counted(job, task):
        outcome = exchange(job, task)
        answered.extend(outcome[0] if job._may_use_process else [])
        return outcome

    monkeypatch.setattr(dispatch, "_PROCESS_SECONDS", 0)
    monkeypatch.setattr(_Job, "_in_process", counted)
    results = list(solve_many([*LEVELS, Level(DEAD), *LEVELS], jobs=2))
    assert [result.moves for result in results] == [*LENGTHS, None, *LENGTHS]
    assert len(answered) > len(LEVELS)
    assert "unsolvable" in {result.status for result in answered}


def process_pool(size):
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, process_pool])
def test_any_executor_will_do_and_stays_open(pool):
    with pool(2) as executor:
        assert [result.moves for result in solve_many(LEVELS, executor=executor)] == LENGTHS
        assert executor.submit(int, "7").result() == 7


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_stream_is_read_only_so_far_ahead(jobs):
    """The first level is slow, so the other job runs on until it meets the window."""
    counter = itertools.count()
    levels = itertools.chain([Level(OPEN_ROOM)], (LEVELS[0] for _ in counter))
    with closing(solve_many(levels, method="bfs", time_limit=0.3, jobs=jobs)) as results:
        assert next(results).status == "time-limit"
    assert next(counter) <= (0 if jobs == 1 else 2 * dispatch.WINDOW + 2 * dispatch.MAX_CHUNK)


class AtOnce(Executor):
    def submit(self, task):
        future = Future()
        future.set_result(task())
        return future


def test_a_slow_source_does_not_hold_results_back(monkeypatch):
    clock = itertools.count(step=0.03)  # so a level takes this long to come
    monkeypatch.setattr(dispatch, "perf_counter", clock.__next__)
    counter = itertools.count()
    results = solve_many((LEVELS[0] for _ in counter), jobs=2, executor=AtOnce())
    assert all(itertools.islice(results, 100))
    assert next(counter) < 105


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_of_the_source_comes_in_its_turn(jobs):
    def levels():
        yield from LEVELS[:100]
        raise sokoban.FormatError("cut short")

    results = solve_many(levels(), jobs=jobs)
    assert [result.moves for result in itertools.islice(results, 100)] == LENGTHS[:100]
    with pytest.raises(sokoban.FormatError, match="cut short"):
        next(results)


@pytest.mark.parametrize("jobs", [1, 2])
def test_progress_can_end_the_run_and_no_thread_is_left(jobs):
    def progress(nodes):
        if nodes:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        list(solve_many([Level(OPEN_ROOM)] * 3, method="bfs", jobs=jobs, progress=progress))
    assert threading.active_count() == before


def test_errors_reach_the_caller():
    with pytest.raises(ValueError, match="jobs"):
        solve_many(LEVELS, jobs=0)
    with pytest.raises(TypeError, match="expected a Level"):
        list(solve_many([*LEVELS, "not a level"], jobs=2))


def dispatched(levels, search, jobs=4):
    with closing(LocalWorkers(jobs)) as workers:
        yield from dispatch.Dispatcher(levels, search, Limits(None, 1000), workers).run()


@pytest.fixture
def only_threads(monkeypatch):
    monkeypatch.setattr(dispatch, "_PROCESS_SECONDS", float("inf"))


@pytest.mark.usefixtures("only_threads")
def test_a_level_short_of_memory_gets_all_of_it_and_the_limit_always_holds():
    in_use, totals, lock = [], [], threading.Lock()

    def search(need, limits):
        memory_limit = limits.memory
        with lock:
            in_use.append(memory_limit)
            totals.append(sum(in_use))
        threading.Event().wait(1e-4)
        with lock:
            in_use.remove(memory_limit)
        return Result("solved" if need <= memory_limit else "memory-limit", None, need, 0)

    needs = [10, 900, 10, 10, 2000, 600, *[10] * 200, 700, 700, 10] * 2
    results = list(dispatched(needs, search))
    assert [(result.nodes, bool(result)) for result in results] == [(n, n < 2000) for n in needs]
    assert max(totals) == 1000


@pytest.mark.usefixtures("only_threads")
def test_a_slow_level_holds_up_neither_earlier_results_nor_later_levels():
    slow, last = 300, 330
    earlier_arrived, later_solved = threading.Event(), threading.Event()

    def search(number, limits):
        if number == slow:
            if limits.time_limit < inf:
                return Result("time-limit", None, number, limits.time_limit)
            assert earlier_arrived.wait(10)
            assert later_solved.wait(10)
        if number == last:
            later_solved.set()
        return Result("solved", "", number, 0)

    for number, result in enumerate(dispatched(range(400), search, jobs=2)):
        assert (result.status, result.nodes) == ("solved", number)
        if number == slow - 1:
            earlier_arrived.set()
    assert number == 399


def test_a_search_that_uses_all_of_a_chunks_time_goes_out_again(monkeypatch):
    """As `improve` does, it has a solution whenever it stops."""
    monkeypatch.setattr(chunk, "perf_counter", iter([0, 0.1, 1.2]).__next__)
    result = Result("solved", "", 0, 0)
    task = chunk.Chunk([*"abc"], lambda *_: result, Limits(), 1, chunk.StopSignal())
    assert task() == ([result], 1.2, True)


@pytest.mark.parametrize(("count", "threads"), [(1, 4), (2, 2), (3, 1)])
def test_the_last_levels_get_the_spare_cores(count, threads):
    def search(_, limits):
        return Result("solved", "", limits.threads, 0)

    assert [result.nodes for result in dispatched(range(count), search)] == [threads] * count


@pytest.mark.parametrize(("spent", "tries"), [(2, [(2, 10), (1, 8)]), (6, [(2, 10)])])
def test_a_level_that_had_all_the_memory_gets_no_more_time(monkeypatch, spent, tries):
    def search(_, limits):
        seen.append((limits.threads, limits.time_limit))
        return Result("memory-limit", None, 0, 0)

    seen = []
    monkeypatch.setattr(chunk, "perf_counter", iter([0, spent] * 2).__next__)
    list(batch.map_in_order(search, ["level"], Limits(time_limit=10), jobs=2))
    assert seen == tries


def test_a_thread_takes_over_from_a_process_that_dies():
    reports = SimpleQueue()
    with closing(LocalWorkers(1)) as workers:
        workers.submit(os.getpid, reports.put, holds_gil=True)
        child = reports.get()
        assert child != os.getpid()
        os.kill(child, 9)
        workers.submit(os.getpid, reports.put, holds_gil=True)
        assert reports.get() == os.getpid()
