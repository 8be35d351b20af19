"""The engine's hash set, heap, matching and islands, each against a plain model."""

import heapq
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath
from random import Random

import pytest

from tests.process import ROOT
from tests.random_levels import random_levels


@pytest.fixture(scope="session")
def structures(tmp_path_factory):
    """Compile structures.pyx, with its invariants on, unless .ci/platforms has done so."""
    if find_spec("structures"):
        return import_module("structures")
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    folder = tmp_path_factory.mktemp("structures")
    shutil.copy(Path(__file__).with_name("structures.pyx"), folder)
    flags = os.environ.get("SOKOBAN_CFLAGS", "").split()
    extension = Extension(
        "structures",
        ["structures.pyx"],  # The tools would nest a full path in each folder that they make.
        undef_macros=["NDEBUG"],
        extra_compile_args=flags,
        extra_link_args=flags,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        directives = {"cdivision": True, "auto_pickle": False}
        modules = cythonize(extension, include_path=[str(ROOT)], compiler_directives=directives)
        build = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
        build.build_lib = build.build_temp = "."
        build.ensure_finalized()
        build.run()
        patch.syspath_prepend(folder)
        return import_module("structures")


def test_its_build_keeps_to_the_path_length_of_msvc(structures):
    folder = Path(structures.__file__).parent
    on_a_runner = PureWindowsPath(
        r"C:\Users\runneradmin\AppData\Local\Temp\pytest-of-runneradmin\pytest-0\structures0"
    )
    built = [file.relative_to(folder) for file in folder.rglob("structures*")]
    assert max(len(file.parts) for file in built) <= 2  # MSVC adds a folder, `Release`.
    assert max(len(str(on_a_runner / "Release" / file)) for file in built) < 260


def test_a_broken_invariant_stops_the_process(structures):
    child = subprocess.run(
        [sys.executable, "-c", "import structures; structures.Heap().pop()"],
        cwd=Path(structures.__file__).parent,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},  # This abort is not one to report.
        capture_output=True,
        text=True,
    )
    assert child.returncode
    assert "count > 0" in child.stderr


@pytest.mark.parametrize(
    ("count", "least_hash"),
    [(100_000, 0), (3_000, 2**32 - 500)],
    ids=["growing in several steps", "colliding, and wrapping round the end"],
)
def test_the_hash_set_finds_what_was_added_and_nothing_else(structures, count, least_hash):
    random, nodes, model = Random(0), structures.NodeSet(), defaultdict(list)
    for node in range(1, count):
        key = random.randrange(least_hash, 2**32)
        nodes.add(key, node)
        model[key].append(node)
    for key in [*model, *(key ^ 1 for key in model), 0]:
        assert nodes.find(key) == model.get(key, [])
    assert nodes.memory_used <= 64 * count
    nodes.clear()
    assert nodes.memory_used == 0


def test_a_hash_set_that_cannot_grow_keeps_its_nodes(structures):
    nodes = structures.NodeSet(memory_limit=50_000)
    for node in range(1, 2048):
        nodes.add(node << 21, node)
    with pytest.raises(MemoryError):
        nodes.add(0, 2048)
    assert all(nodes.find(node << 21) == [node] for node in range(1, 2048))


@pytest.mark.parametrize("spread", [3, 2**62])
def test_the_heap_gives_the_least_key_and_then_the_newest_node(structures, spread):
    random, heap, model = Random(0), structures.Heap(), []
    for node in range(1, 20_000):
        if model and random.random() < (0.3 if node < 8_000 else 0.7):
            key, negated = heapq.heappop(model)
            assert heap.pop() == (key, -negated)
        else:
            key = random.randrange(-spread, spread)
            heap.push(key, node)
            heapq.heappush(model, (key, -node))
        assert len(heap) == len(model)


def cheapest(rows):
    """Return the least cost of any way to give each row a goal of its own, or None."""

    @cache
    def rest(free):
        if not free:
            return 0
        row = rows[len(free) - 1]
        choices = [(row[goal], rest(free - {goal})) for goal in free]
        return min((sum(costs) for costs in choices if None not in costs), default=None)

    return rest(frozenset(range(len(rows))))


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8, 9])
def test_the_matching_is_the_cheapest_after_every_move(structures, count):
    random, is_dead = Random(count), set()
    for _ in range(20):
        blocked, longest = random.choice([0, 0.4, 0.7]), random.choice([3, 100])
        table = [
            [None if random.random() < blocked else random.randrange(longest) for _ in range(count)]
            for _ in range(count + 10)
        ]
        matcher, rows = structures.Matcher(table), table[:count]
        assert matcher.match() == cheapest(rows)
        if cheapest(rows) is None:
            continue
        for spot in range(count, len(table)):
            box = random.randrange(count)
            after = [*rows[:box], table[spot], *rows[box + 1 :]]
            cost = matcher.move(box, spot)
            assert cost == cheapest(after)
            is_dead.add(cost is None)
            if cost is not None:
                rows, goals = after, matcher.goals()
                assert sorted(goals) == list(range(count))
                assert sum(row[goal] for row, goal in zip(rows, goals, strict=True)) == cost
    assert is_dead == {False, True}


def region_of(tile, free, width):
    found = [tile]
    for tile in found:
        beside = {tile - width, tile - 1, tile + 1, tile + width}
        found += (beside & free).difference(found)
    return frozenset(found)


def test_islands_tell_what_a_moved_box_cuts_apart(structures):
    random = Random(0)
    counts = set()
    for level in random_levels(12, 9, 10, 14, walls=0.15, solvable=True):
        width, walled = level.width, "#" * level.width + level.tiles + "#" * level.width
        tiles = "".join(
            f"#{walled[start : start + width]}#" for start in range(0, 11 * width, width)
        )
        width += 2
        floor = {index for index, tile in enumerate(tiles) if tile != "#"}
        floor = region_of(max(tiles.find("@"), tiles.find("+")), floor, width)
        obstacles = structures.Obstacles(tiles.encode(), width)
        boxes = random.sample(sorted(floor), 3)
        for _ in range(60):
            kept = boxes[: random.randrange(len(boxes) + 1)]
            boxes = kept + random.sample(sorted(floor - {*kept}), min(14 - len(kept), 6))
            obstacles.place(boxes)
            for box in range(len(boxes)):
                tile = random.choice([boxes[box], *sorted(floor - {*boxes})])
                free = floor - {*boxes[:box], *boxes[box + 1 :], tile}
                beside = {tile - width, tile - 1, tile + 1, tile + width} & free
                regions = len({region_of(side, free, width) for side in beside})
                assert obstacles.regions_round(box, tile) == regions, (level, boxes, box, tile)
                counts.add(regions)
    assert counts >= {1, 2, 3}
