"""Scoring 800 replies to 10x10 levels with 4 boxes, from an empty cache."""

from random import Random

import pytest

import sokoban
from sokoban.analysis import oracle
from sokoban.moves import DIRECTIONS

COUNT = 800
THOUGHTS = "Going left is no good. " * 40


def tagged(moves):
    words = " || ".join(DIRECTIONS[move].title() for move in moves.lower())
    return f"<think>{THOUGHTS}</think><answer>{words}</answer>"


def numbered(moves):
    return "\n".join(f"{step}. {DIRECTIONS[move]}" for step, move in enumerate(moves.lower(), 1))


SPELLINGS = {"letters": f"{THOUGHTS}\nAnswer: {{}}".format, "tagged": tagged, "numbered": numbered}


def replies(levels, each, spell):
    """A quarter are right. The others leave the solution somewhere, for up to 20 legal moves."""
    random = Random(0)
    for level in levels[: COUNT // each]:
        solution = sokoban.solve(level).solution
        for _ in range(each):
            moves = solution
            if random.randrange(4):
                moves = solution[: random.randrange(len(solution))]
                position = level.apply(moves)
                for _ in range(random.randrange(20)):
                    moves += random.choice(position.legal_moves)
                    position = position.apply(moves[-1])
            yield level, spell(moves)


def rewards(pairs):
    oracle.CACHE = oracle.Cache(oracle.CACHE.limit)
    return [sokoban.score(level, reply).reward for level, reply in pairs]


@pytest.mark.benchmark(group="score 800 replies")
@pytest.mark.parametrize(("each", "spelling"), [(1, "letters"), *((8, name) for name in SPELLINGS)])
def test_score(benchmark, each, spelling):
    levels = list(sokoban.generate(rows=10, cols=10, boxes=4, min_moves=30, count=COUNT // each))
    pairs = list(replies(levels, each, SPELLINGS[spelling]))
    scored = benchmark.pedantic(rewards, [pairs], rounds=3)
    assert min(scored) == 0 < max(scored) == 1
