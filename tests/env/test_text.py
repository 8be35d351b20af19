"""The environment for language models."""

from random import Random

import pytest

import sokoban
from sokoban import Level

gymnasium = pytest.importorskip("gymnasium")
checker = pytest.importorskip("gymnasium.utils.env_checker")
pytest.importorskip("sokoban.env")

ID = "sokoban/SokobanText-v0"
LEVEL = Level("#######|#.@$  #|###   #|#######")


def test_the_checker_of_gymnasium_passes():
    checker.check_env(gymnasium.make(ID, levels=LEVEL, legend="ragen").unwrapped)


def test_each_turn_says_what_happened_and_shows_the_board():
    env = gymnasium.make(ID, levels=LEVEL, legend="ragen")
    assert env.reset()[0] == sokoban.prompt(LEVEL, legend="ragen")
    replies = ["Hm.", "Answer: 右", "Answer: right", "down, down, right"]
    turns = [env.step(reply)[0].split("\n\n") for reply in replies]
    assert [(news, board.split()[1], ending) for news, board, ending in turns] == [
        ("Your reply has no answer.", "#OPX__#", "Give your next moves."),
        (
            r"Your answer cannot be read at '\u53f3', so nothing was played.",
            "#OPX__#",
            "Give your next moves.",
        ),
        ("Your moves were played.", "#O_PX_#", "Give your next moves."),
        ("Your move 2 (down) walks into a wall.", "#O__X_#", "The game is over."),
    ]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step("up")


@pytest.mark.parametrize("lenient", [False, True])
def test_an_episodes_rewards_add_up_to_the_score_of_its_moves(lenient):
    random, outcomes = Random(0), set()
    env = gymnasium.make(ID, levels=LEVEL, lenient=lenient, max_episode_steps=12)
    for level in sokoban.generate(rows=6, cols=7, boxes=2, count=60):
        words, _ = env.reset(options={"level": level})
        game, total, has_ended = "", 0, False
        while not has_ended:
            best = sokoban.solve(level.apply(game, lenient=True)).solution
            moves = random.choice([best[:3], best[:3], best, "", random.choice(["lr", "ud", "r"])])
            words, reward, terminated, truncated, info = env.step(
                f"<answer>{moves}</answer>" if moves else words
            )
            game, total, has_ended = game + moves, total + reward, terminated or truncated
            assert total == pytest.approx(sokoban.score(level, game, lenient=lenient).reward)
        outcomes.add(info["score"].outcome)
    assert outcomes >= {"solved", "dead" if lenient else "illegal"}


def test_the_index_that_means_no_level_starts_none():
    with pytest.raises(IndexError, match="from 0 to 0"):
        gymnasium.make(ID, levels=LEVEL).reset(options={"level": -1})
