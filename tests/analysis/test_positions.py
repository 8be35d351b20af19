"""A table's samples and batches of labels, against a naive search of every position."""

from collections import Counter

import pytest

from sokoban import InvalidLevelError, Level, Table
from sokoban.arrays import to_array
from tests.analysis.test_table import (
    OBJECTIVES,
    TWO_WAYS,
    every_position,
    naive_distances,
    open_room,
)
from tests.random_levels import random_levels

np = pytest.importorskip("numpy")

TWO_ROOMS = Level("##########|#@$ .#. $#|#    #   #|##########")


def cells(positions):
    pairs = zip(positions.player.tolist(), positions.boxes.tolist(), strict=True)
    return [(tuple(player), frozenset(map(tuple, boxes))) for player, boxes in pairs]


@OBJECTIVES
@pytest.mark.parametrize("seed", range(3))
def test_a_large_enough_sample_is_every_position_once(objective, seed, monkeypatch):
    monkeypatch.setattr("sokoban.analysis.sampling._SWEPT_AT_ONCE", 200)
    monkeypatch.setattr("sokoban.analysis.sampling._KEPT", 10**6 if seed else 0)
    (level,) = random_levels(1, 5 + seed, 7 - seed, 3 if seed else 2, seed=seed, walls=0.1)
    alive = naive_distances(level, objective)
    expected = {position: alive.get(position, -1) for position in every_position(level)}
    table = Table(level, objective)
    sample = table.sample(10**6, dead=0.5)
    assert len(sample) == len(expected)
    assert dict(zip(cells(sample), sample.distance.tolist(), strict=True)) == expected
    assert Counter(table.counts()) == Counter(expected.values())


def test_a_sample_is_spread_over_the_distances_that_are_asked_for():
    table = Table(open_room(7, 7, 2))
    counts = table.counts()
    sample = table.sample(1000, [1, *range(8, 12), 500], dead=0.3, seed=1)
    found = Counter(sample.distance.tolist())
    assert len(set(cells(sample))) == 1000
    assert (found.pop(-1), found.pop(1), set(found)) == (300, counts[1], {8, 9, 10, 11})
    assert max(found.values()) - min(found.values()) <= 1
    assert table.sample(99, range(9, 10**12)).distance.min() == 9
    assert table.sample(5, 7).distance.tolist() == [7] * 5
    assert cells(table.sample(50)) == cells(table.sample(50)) != cells(table.sample(50, seed=1))


def test_positions_of_one_kind_are_equally_likely():
    table = Table(TWO_WAYS)
    drawn = Counter(
        position for seed in range(100) for position in cells(table.sample(60, dead=1, seed=seed))
    )
    assert len(drawn) == table.counts()[-1]
    mean = 6000 / len(drawn)
    assert mean - 22 < min(drawn.values()) <= max(drawn.values()) < mean + 22


@OBJECTIVES
def test_a_batch_gets_the_answers_that_each_position_does(objective):
    table = Table(open_room(4, 5, 2), objective)
    sample = table.sample(300, dead=0.2)
    levels = sample.levels()
    for batch in sample, table.label(levels), table.label(sample.boxes[:, ::-1], sample.player):
        assert batch.levels() == levels
        assert batch.distance.tolist() == [
            -1 if table.is_dead(level) else table.distance(level) for level in levels
        ]
        assert batch.best_actions.tolist() == [
            [move in table.best_moves(level).lower() for move in "udlr"] for level in levels
        ]
    assert np.array_equal(sample.planes(), [to_array(level, "sokoban") for level in levels])
    columns = sample.columns()
    assert list(map(Level, columns["board"])) == levels
    assert np.array_equal(columns["best_left"], sample.best_actions[:, 2])


def test_walled_off_rooms():
    table = Table(TWO_ROOMS)
    boxes = [[(1, 2), (1, 6)], [(1, 4), (1, 7)], [(1, 2), (1, 7)]]
    assert table.label(boxes, [(1, 1), (1, 8), (1, 1)]).distance.tolist() == [2, 1, -1]
    assert all((1, 6) in level.boxes for level in table.sample(99, dead=0.5).levels())
    assert len(Table(Level("#######|#+*#$ #|#######")).sample(9, dead=0.5)) == 0
    assert Table(Level("######|#@ #*#|######")).sample(9).distance.tolist() == [0, 0]


def test_more_placements_than_an_integer_can_number():
    """A box on the winding path can never reach a target, so the table itself is tiny."""
    top = "".join("  # "[column % 4] for column in range(150))
    bottom = "".join("#   "[column % 4] for column in range(150))
    rows = ["*" * 14 + "@" + top, "#" * 15 + bottom]
    table = Table(Level.from_rows(["#" * 167, *(f"#{row}#" for row in rows), "#" * 167]))
    sample = table.sample(200, dead=1)
    assert len(set(cells(sample))) == 200
    assert set(sample.distance) == {-1}


def test_empty_batches_and_bad_ones():
    table = Table(TWO_WAYS)
    for empty in table.sample(0), table.label([]):
        assert (len(empty), empty.boxes.shape, empty.columns()["board"]) == (0, (0, 1, 2), [])
    for box in (0, 0), (2, 2), (2, 7), (-1, 3), (2, 65_539):
        with pytest.raises(InvalidLevelError, match="position 1 has a cell that is not free"):
            table.label([[(2, 3)], [box]], [(2, 2), (2, 2)])
    with pytest.raises(InvalidLevelError, match=r"shapes \(n, 1, 2\) and \(n, 2\)"):
        table.label([(2, 3)], (2, 2))
    with pytest.raises(InvalidLevelError, match="other walls"):
        table.label([TWO_ROOMS])
    with pytest.raises(TypeError, match="integers"):
        table.label([[(2.5, 3)]], [(2, 2)])
    for arguments in {"count": -1}, {"count": 1, "dead": 2}, {"count": 1, "distances": -1}:
        with pytest.raises(ValueError, match="0 or more"):
            table.sample(**arguments)


@pytest.mark.parametrize("board", ["#######|#@$ .#*|#   ###|#######", None])
def test_a_sample_can_keep_to_what_a_game_reaches(monkeypatch, board):
    monkeypatch.setattr("sokoban.analysis.sampling._SWEPT_AT_ONCE", 200)
    for level in [Level(board)] if board else random_levels(6, 6, 6, 2):
        reached, table = [level], Table(level)
        for position in reached:
            moves = "" if position.is_solved() else position.legal_moves
            reached += {position.apply(move) for move in moves}.difference(reached)
        counts = table.counts(reachable=True)
        found = [table.sample(10**6, dead=dead, reachable=True) for dead in (0, 1)]
        assert {*found[0].levels(), *found[1].levels()} == {*reached}
        assert (len(found[1]), sum(map(len, found))) == (counts[-1], sum(counts.values()))
