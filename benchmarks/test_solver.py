"""The main job, stage by stage and as a whole process. A round covers a whole set."""

import subprocess
import sys

import pytest

from benchmarks.level_sets import NAMES, generated, level_set
from sokoban import solve
from sokoban._core import PushSearch, shortened
from sokoban._limits import USUAL_MEMORY_LIMIT
from sokoban._path import full_walk, list_pushes
from sokoban._search.config import CONFIG
from sokoban.formats import writer
from sokoban.formats.entry import Entry
from sokoban.formats.judge import read_cases
from sokoban.solver import OBJECTIVES
from tests.process import COMMAND, ROOT

each_set = pytest.mark.parametrize("name", NAMES)

# A child's peak starts from its parent's size, so a small process stands between it and pytest.
PEAK_MEMORY = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL).returncode == int(sys.argv[1])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak if sys.platform == "darwin" else 1024 * peak)
"""


def judge_input(name):
    return "".join(writer.write(map(Entry, level_set(name)), "judge"))


def output_of(command, text=""):
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=ROOT, check=True)
    return done.stdout


def pushes_for(level):
    search = PushSearch(level, CONFIG, "guided")
    assert search.run(1 << 60, USUAL_MEMORY_LIMIT) == "solved"
    return shortened(level, CONFIG, search.pushes(), search.work)


def time_solving(benchmark, levels, **options):
    results = benchmark(lambda: [solve(level, **options) for level in levels])
    assert all(results)
    benchmark.extra_info["nodes"] = sum(result.nodes for result in results)
    benchmark.extra_info["moves"] = sum(result.moves for result in results)
    benchmark.extra_info["slowest ms"] = round(1e3 * max(result.seconds for result in results), 1)
    benchmark.extra_info["most work"] = max(result.work for result in results)


@pytest.mark.benchmark(group="judge: parse")
@each_set
def test_parse(benchmark, name):
    text = judge_input(name)
    cases = benchmark(lambda: list(read_cases(text.splitlines())))
    assert [level for _, level in cases] == level_set(name)


@pytest.mark.benchmark(group="judge: guided search and shortening")
@pytest.mark.parametrize("name", [name for name in NAMES if name != "slow"])
def test_search(benchmark, name):
    levels = level_set(name)
    assert all(benchmark(lambda: list(map(pushes_for, levels))))


@pytest.mark.benchmark(group="judge: path reconstruction")
@each_set
def test_path(benchmark, name):
    levels = level_set(name)
    pushes = [list_pushes(level, solve(level).solution) for level in levels]
    assert all(benchmark(lambda: list(map(full_walk, levels, pushes))))


@pytest.mark.benchmark(group="judge: solve()")
@each_set
def test_solve(benchmark, name):
    time_solving(benchmark, level_set(name))


@pytest.mark.benchmark(group="judge: solve()")
def test_unsolvable(benchmark):
    levels = level_set("unsolvable")
    results = benchmark(lambda: list(map(solve, levels)))
    assert {result.status for result in results} == {"unsolvable"}
    benchmark.extra_info["slowest ms"] = round(1e3 * max(result.seconds for result in results), 1)
    benchmark.extra_info["most work"] = max(result.work for result in results)


@pytest.mark.benchmark(group="judge: whole process")
@each_set
def test_process(benchmark, name):
    answers = benchmark(output_of, COMMAND, judge_input(name)).splitlines()
    for level, answer in zip(level_set(name), answers, strict=True):
        assert level.apply(answer, notation="wasd").is_solved()


@pytest.mark.benchmark(group="judge: start-up")
@pytest.mark.parametrize("module", ["empty", "sokoban"])
def test_start_up(benchmark, module, tmp_path, monkeypatch):
    (tmp_path / "empty.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    output = benchmark(output_of, [sys.executable, "-m", module], "1\n3 5\n#####\n#ox.#\n#####\n")
    assert output == ("D\n" if module == "sokoban" else "")


@pytest.mark.benchmark(group="judge: peak memory")
@pytest.mark.parametrize("name", [*NAMES, "unsolvable"])
def test_peak_memory(benchmark, name):
    pytest.importorskip("resource")
    status = "1" if name == "unsolvable" else "0"
    arguments = [sys.executable, "-c", PEAK_MEMORY, status, *COMMAND], judge_input(name)
    megabytes = int(benchmark.pedantic(output_of, arguments)) / 1e6
    benchmark.extra_info["peak MB"] = round(megabytes, 1)
    assert megabytes < 64


@pytest.mark.benchmark(group="optimal: 20 levels")
@pytest.mark.parametrize("name", ["open", "rubble", "narrow"])
def test_fewest_pushes(benchmark, name):
    time_solving(benchmark, level_set(name)[::5], optimal="pushes")


@pytest.mark.benchmark(group="against BFS: 20 levels that it can finish")
@pytest.mark.parametrize("strategy", ["bfs", "auto", *OBJECTIVES])
@pytest.mark.parametrize(("size", "boxes"), [(16, 2), (10, 4)], ids=["16x16, 2", "10x10, 4"])
def test_against_bfs(benchmark, size, boxes, strategy):
    levels = generated(size, size, 20, boxes=boxes, style="rubble")
    time_solving(benchmark, levels, **{"optimal" if strategy in OBJECTIVES else "method": strategy})
