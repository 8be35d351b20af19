"""The rules, and the notations for moves."""

import pickle
import random
import tracemalloc

import pytest

from sokoban import FormatError, IllegalMoveError, Level
from sokoban.moves import count_pushes, parse
from sokoban.replay import replay

EXAMPLE = Level("#########|#  $@$..#|#   #####|#########", title="Example")


@pytest.mark.parametrize(
    ("moves", "notation"),
    [
        ("RRllldlluRRRR", "lurd"),
        ("rrllldllurrrr", "lurd"),
        ("RRLLLDLLURRRR", "lurd"),
        (" RRlll dll\r\nuRRRR\n", "lurd"),
        ("2r3ld*2(l)u4R", "lurd"),
        ("DDAAASAAWDDDD", "wasd"),
    ],
)
def test_every_notation_gives_the_same_game(moves, notation):
    final, made = replay(EXAMPLE, moves, notation=notation)
    assert final == Level("#########|#    @**#|#   #####|#########")
    assert (final.title, made, count_pushes(made)) == ("Example", "RRllLdlluRRRR", 7)


@pytest.mark.parametrize(
    ("text", "notation", "cause"),
    [
        ("ruW", "lurd", "move 3 is 'W', which is not in LURD"),
        ("2r[]", "lurd", r"move 3 is '\['"),
        ("999(999(999r))", "lurd", "longer than 10,000,000"),
        ("Wa", "wasd", "move 2 is 'a', which is not in WASD: it has only capitals"),
        ("WL", "wasd", "move 2 is 'L', which is not in WASD"),
        ("dd", "wasd", "move 1 is 'd'"),
        ("W A", "wasd", "move 2 is ' '"),
        ("3D", "wasd", "move 1 is '3'"),
    ],
)
def test_names_what_is_no_move(text, notation, cause):
    with pytest.raises(FormatError, match=cause):
        parse(text, notation)


def test_refuses_an_unknown_notation():
    with pytest.raises(ValueError, match="one of lurd, wasd"):
        parse("", "arrows")


@pytest.mark.parametrize(
    ("board", "moves", "message"),
    [
        ("#####|#.@$#|#####", "R", "move 1 (right) pushes a box into a wall"),
        ("#####|#.@$#|#####", "lu", "move 2 (up) walks into a wall"),
        ("#######|#@ $*.#|#######", "rr", "move 2 (right) pushes a box into another box"),
    ],
)
def test_names_the_first_illegal_move(board, moves, message):
    with pytest.raises(IllegalMoveError) as caught:
        Level(board).apply(moves + "dddd")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.number) == (message, len(moves))


def test_lenient_leaves_blocked_moves_out():
    assert replay(Level("#####|#@$.#|#####"), "ulrrd", lenient=True)[1] == "R"


def test_legal_moves_mark_pushes():
    assert EXAMPLE.legal_moves == "LR"
    assert EXAMPLE.apply("l").legal_moves == "Lrd"
    assert Level("###|#@#|###").legal_moves == ""


def test_a_random_game_matches_rules_written_on_sets():
    level = Level("########|#  .   #|# $*$  #|# #+ $.#|#  *   #|########")
    offsets = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}
    for seed in range(50):
        moves = random.Random(seed).choices("lurd", k=60)
        player, boxes = level.player, level.boxes
        for down, right in map(offsets.get, moves):
            ahead, beyond = ((player[0] + n * down, player[1] + n * right) for n in (1, 2))
            if ahead in boxes and beyond not in boxes | level.walls:
                boxes = boxes - {ahead} | {beyond}
            if ahead not in boxes | level.walls:
                player = ahead
        final = level.apply("".join(moves), lenient=True)
        assert (final.player, final.boxes, final.targets) == (player, boxes, level.targets)


def test_a_long_game_takes_a_few_bytes_a_move():
    level = Level("######|#@ $.#|######")
    tracemalloc.start()
    try:
        level.apply("rl" * 10_000)
        assert tracemalloc.get_traced_memory()[1] < 15 * 20_000
    finally:
        tracemalloc.stop()
