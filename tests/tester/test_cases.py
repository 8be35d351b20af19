"""Every case that a program is given keeps the statement's guarantees, shrunk ones too."""

from itertools import islice, product
from zlib import crc32

import pytest

import sokoban
from sokoban.tester import known_levels
from sokoban.tester.reductions import chunks, complexity, reductions
from sokoban.tester.suite import BATCHES
from sokoban.tester.verdicts import input_of
from tests import reference


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.name)
def test_a_batch_is_fair_and_repeats(batch, check):
    levels = batch.levels(seed=5)
    assert len(levels) == batch.size
    assert all(level.boxes for level in levels)
    assert check(input_of(levels), None, "--judge-limits")[0] == 0
    assert (batch.levels(seed=5) == levels, batch.levels(seed=6) == levels) == (
        True,
        not batch.requests,
    )


def test_reductions_are_fair_and_simpler(check):
    sizes = {"rows": (3, 8), "cols": (3, 8), "boxes": (1, 3)}
    for level in sokoban.generate(**sizes, edge=True, count=24):
        if simpler := list(islice(reductions(level), 100)):
            assert check(input_of(simpler), None, "--judge-limits")[0] == 0
            assert max(map(complexity, simpler)) < complexity(level)
            assert reference.is_solvable(simpler[-1])


def test_reductions_lead_down_to_one_box_in_a_corridor():
    for level in sokoban.generate(rows=16, cols=16, boxes=5, count=5):
        while simpler := next(reductions(level), None):
            level = simpler
        assert complexity(level) == (1, 12, 2, 0)


def test_chunks_halve_down_to_single_items():
    assert [*chunks("abcde")] == ["abcde", "abc", "de", "ab", "cd", "e", *"abcde"]
    assert [*chunks("")] == []


def test_the_long_answers_are_as_long_as_they_claim():
    levels = *known_levels.LONG_ANSWERS, known_levels.LONGEST_ANSWER
    assert [sokoban.solve(level, optimal="moves").moves for level in levels] == [383, 489, 580]


def finds_a_solution(level, key_of):
    """Search breadth first over pushes, none of them into a corner."""
    floor, targets, boxes, (player,) = (
        frozenset(cell for cell, tile in enumerate(level.tiles) if tile in kinds)
        for kinds in (" .$*@+", ".*+", "$*", "@+")
    )
    steps, seen, queue = (-1, 1, -level.width, level.width), set(), [(player, boxes)]
    live = targets | {at for at in floor for step in steps if {at - step, at + step} <= floor}
    for player, boxes in queue:
        free, region = {*floor} - boxes - {player}, [player]
        for cell in region:
            for step in steps:
                if cell + step in free:
                    free.remove(cell + step)
                    region.append(cell + step)
        if (key := key_of(bytes([min(region), *sorted(boxes)]))) not in seen:
            seen.add(key)
            for box, step in product(boxes, steps):
                if box - step in region and box + step in live and box + step not in boxes:
                    queue.append((box, boxes - {box} | {box + step}))
        if boxes == targets:
            return True
    return False


def test_a_bottleneck_defeats_a_visited_set_that_trusts_a_20_bit_hash():
    level = known_levels.BOTTLENECKS[-3]  # Which ones lose a position depends on the hash.
    assert not finds_a_solution(level, lambda key: crc32(key) >> 12)
    assert finds_a_solution(level, bytes)
