"""The rules, the canonical form and the pictures, on a small board and on the largest."""

import pytest

from sokoban import Level, render
from sokoban.answers.reader import read_answers
from sokoban.answers.replies import read_reply
from sokoban.formats.entry import Entry
from sokoban.replay import replay

SMALL = Level(
    "##########|#  #   ###|# $  #   #|#  .## $ #|## #@  # #"
    "|#  $ . # #|# ## #.  #|#  $   . #|#   ##   #|##########"
)
LARGEST = Level.from_rows(
    ["#" * 256, "#@ $.".ljust(255) + "#", *["#" + " " * 254 + "#"] * 253, "#" * 256]
)
BOARDS = pytest.mark.parametrize("level", [SMALL, LARGEST], ids=["10x10", "256x256"])


@pytest.mark.benchmark(group="replay")
@BOARDS
@pytest.mark.parametrize("count", [100, 1_000_000])
def test_replay(benchmark, level, count):
    final, moves = benchmark(replay, level, "rl" * (count // 2))
    assert (final, len(moves)) == (level, count)


@pytest.mark.benchmark(group="check 10,000 answers")
def test_check(benchmark, tmp_path):
    entries = [Entry(Level("######|#@$ .#|######"), index) for index in range(1, 10_001)]
    file = tmp_path / "answers"
    file.write_text(f"RR{'lr' * 24}\n" * len(entries))

    def check():
        answers = read_answers(str(file), entries, levels_file="levels", notation="lurd")
        return sum(len(answer.solution()) for answer in answers)

    assert benchmark(check) == 500_000


REPLIES = {
    "bare": "urrUdRR" * 5,
    "tagged": f"<think>{'Going left is no good. ' * 100}</think><answer>{'Up || ' * 34}Up</answer>",
    "prose": f"{'Going left is no good. ' * 100}\nAnswer: {'urrUdRR' * 5}",
}


@pytest.mark.benchmark(group="read a reply")
@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_reply(benchmark, reply):
    assert len(benchmark(read_reply, reply).moves) == 35


@pytest.mark.benchmark(group="canonical form")
@BOARDS
def test_canonical(benchmark, level):
    assert benchmark(level.canonical) == Level.from_rows(level.rows[::-1]).canonical()


@pytest.mark.benchmark(group="draw")
@BOARDS
@pytest.mark.parametrize("count", [0, 10_000])
@pytest.mark.parametrize("kind", ["svg", "html", "gif"])
def test_draw(benchmark, level, count, kind):
    if kind == "gif":
        pytest.importorskip("PIL")
    picture = benchmark(getattr(render, f"to_{kind}"), level, "rl" * (count // 2))
    benchmark.extra_info["bytes"] = len(picture)
    assert len(picture) > count
