"""A level for each kind of fault that users have reported against other solvers."""

import pytest

from sokoban import InvalidLevelError, Level, solve
from tests import reference
from tests.searching import (
    OPEN_ROOM,
    TRADE_OFF,
    check_every_strategy,
)

SOLVABLE = {
    "the player starts on a target": ("######|#    #|#+$  #|#    #|######", (5, 1)),
    "a box must leave its target": ("########|#   ####|#@$ * .#|########", (14, 4)),
    "a box must go away from its target": ("#######|#.@$  #|###   #|#######", (8, 4)),
    "boxes are frozen on targets": ("######|#**  #|#@$ .#|######", (2, 2)),
    "it starts solved": ("####|#@*#|####", (0, 0)),
}


@pytest.mark.parametrize(("board", "counts"), SOLVABLE.values(), ids=SOLVABLE)
def test_solvable_levels(board, counts):
    level = Level(board)
    check_every_strategy(level)
    result = solve(level)
    assert result
    assert reference.replay(level, result.solution) == (result.moves, result.pushes)
    assert reference.replay(level, solve(level, optimal="moves-pushes").solution) == counts


def test_a_dead_position_is_seen_at_once():
    result = solve(Level("#######|# $$ .#|#    .#|#  @  #|#######"))
    assert (bool(result), result.status, result.solution) == (False, "unsolvable", None)
    assert result.nodes <= 2


def test_optimal_says_in_what():
    for objective, counts in [("moves-pushes", (8, 4)), ("pushes-moves", (10, 2))]:
        result = solve(Level(TRADE_OFF), optimal=objective)
        assert (result.optimal, (result.moves, result.pushes)) == (objective, counts)
        assert reference.best(TRADE_OFF, objective) == counts
    assert solve(Level(TRADE_OFF)).optimal is None


def test_more_boxes_than_targets():
    with pytest.raises(InvalidLevelError, match="2 boxes but 1 target"):
        Level("######|#@$$.#|######")


def test_a_limit_looks_like_neither_verdict():
    assert solve(OPEN_ROOM, method="bfs", time_limit=0.01).status == "time-limit"
    assert solve(OPEN_ROOM, method="bfs", memory_limit=1 << 20).status == "memory-limit"


def test_a_search_can_be_cancelled():
    def cancel(nodes):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(OPEN_ROOM, method="bfs", progress=cancel)
