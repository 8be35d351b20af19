"""The oracle agrees with `Table`, stays within its limits, and never guesses."""

import os
import signal
import threading
from functools import cache

import pytest

from sokoban import Level, Result, Table, generate
from sokoban.analysis import oracle
from sokoban.analysis.cache import _LOCK
from sokoban.analysis.oracle import CACHE
from sokoban.errors import SokobanWarning
from tests.random_levels import random_levels

np = pytest.importorskip("numpy")
gymnasium = pytest.importorskip("gymnasium")
env_module = pytest.importorskip("sokoban.env")

LEVELS = [
    Level("#########|#@$ .#* #|#########"),
    Level("#########|#@$ .#$.#|#########"),
    Level("#####|#@* #|#   #|#####"),
    *random_levels(15, 7, 7, 2, solvable=True),
    *random_levels(10, 8, 6, 3),
    *random_levels(2, 6, 22, 2, solvable=True),
]
table_of = cache(Table)


def play(steps=150, **options):
    """Yield each position with its true distance, and what the environment says of it."""
    envs = env_module.SokobanVectorEnv(8, LEVELS, max_episode_steps=25, **options)
    envs.reset(seed=0)
    for actions in np.random.default_rng(0).integers(4, size=(steps, 8)):
        _, rewards, terminated, _, info = envs.step(actions)
        for game, position in enumerate(envs.positions):
            table = table_of(LEVELS[info["level"][game]])
            said = {key: rows[game] for key, rows in info.items()}
            yield table, position, said | {"reward": rewards[game], "ended": terminated[game]}
        entries = (envs._make_oracles.keywords["cache"] or CACHE)._entries
        assert entries.currsize <= options.get("cache_limit", CACHE.limit)


@pytest.mark.parametrize("options", [{}, {"cache_limit": 60_000}], ids=["cached", "evicted"])
def test_the_oracle_agrees_with_a_table(options):
    seen = set()
    for table, position, said in play(oracle=True, **options):
        distance, best = table.distance(position), table.best_moves(position).lower()
        assert said["distance"] == (-1 if distance is None else distance)
        assert said["best_actions"].tolist() == [move in best for move in "udlr"]
        seen.add(said["distance"])
    assert seen >= set(range(-1, 12))


@pytest.mark.parametrize("cache_limit", [0, 1 << 20])
def test_games_that_start_together_build_each_table_once_and_at_once(monkeypatch, cache_limit):
    class Waiting(Table):
        def __init__(self, level, *arguments, **options):
            built.append(level)
            barrier.wait()
            super().__init__(level, *arguments, **options)

    built, barrier = [], threading.Barrier(2, timeout=20)
    monkeypatch.setattr(oracle, "Table", Waiting)
    monkeypatch.setattr(oracle, "_THREAD_PLACEMENTS", 0)
    monkeypatch.setattr(oracle, "usable_cores", lambda: 2)
    envs = env_module.SokobanVectorEnv(8, LEVELS[3:7], oracle=True, cache_limit=cache_limit)
    distances = envs.reset(options={"level": [0, 1, 2, 3] * 2})[1]["distance"]
    assert distances.tolist() == [table_of(level).distance(level) for level in LEVELS[3:7]] * 2
    assert len(built) == 4


def test_the_best_actions_solve_a_level_in_its_distance():
    env = env_module.SokobanEnv(LEVELS[3:18], oracle=True)
    for level in range(15):
        _, info = env.reset(options={"level": level})
        for left in reversed(range(info["distance"])):
            _, _, terminated, _, info = env.step(info["best_actions"].argmax())
            assert (info["distance"], terminated) == (left, left == 0)
        assert info["is_success"]


def test_an_episode_ends_at_the_push_that_loses_it():
    losses = 0
    for table, position, said in play(terminate_dead=True, rewards={"dead": -100}):
        assert "distance" not in said
        if said["reward"]:  # Otherwise it has only just started.
            is_dead = table.is_dead(position)
            assert said["ended"] == (is_dead or position.is_solved())
            assert (said["reward"] < -50) == is_dead
            losses += is_dead
    assert losses > 20


def test_without_a_table_it_searches():
    for table, position, said in play(60, oracle=True, table_limit=0):
        distance, best = table.distance(position), table.best_moves(position).lower()
        assert said["distance"] == (-1 if distance is None else distance)
        marked = {
            move for move, is_best in zip("udlr", said["best_actions"], strict=True) if is_best
        }
        assert marked <= {*best}
        assert bool(marked) == bool(best)


def test_a_proved_path_is_kept_and_the_rest_is_unknown_with_one_warning(monkeypatch):
    level = next(generate(rows=8, cols=8, boxes=2, min_moves=12))
    env = env_module.SokobanEnv(level, oracle=True, table_limit=0, cache_limit=1 << 20)
    _, info = env.reset()
    monkeypatch.setattr(oracle, "solve_within", lambda *_, **__: Result("time-limit", None, 0, 0))
    monkeypatch.setattr(oracle.Oracle, "_has_warned", False)
    for left in reversed(range(info["distance"])):
        info = env.step(info["best_actions"].argmax())[4]
        assert info["distance"] == left
    frozen = Level("########|#  $ ..#|#   $  #|#   @  #|########")
    with pytest.warns(SokobanWarning) as warnings:
        distances = [env.reset(options={"level": frozen})[1]["distance"] for _ in range(2)]
    assert (distances, len(warnings), env.step(0)[4]["distance"]) == ([-2, -2], 1, -1)


@pytest.mark.parametrize("limit", [7, 120, 500])
def test_by_default_losing_pays_less_than_playing_on(limit):
    level = Level("########|#@$.$ .#|########")  # This push even fills a target.
    envs = env_module.SokobanVectorEnv(1, level, max_episode_steps=limit, terminate_dead=True)
    envs.reset()
    _, reward, terminated, *_ = envs.step([3])
    assert terminated
    assert reward < -0.1 * limit
    options = {"levels": level, "terminate_dead": True}
    made = gymnasium.make("sokoban/Sokoban-v0", max_episode_steps=limit, **options)
    for env in made, gymnasium.wrappers.TimeLimit(env_module.SokobanEnv(**options), limit):
        env.reset()
        assert env.step(3)[1:3] == (reward, True)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_does_not_wait_for_its_parents_threads():
    env = env_module.SokobanEnv(LEVELS[0], oracle=True)
    _LOCK.acquire()
    threading.Timer(0.02, _LOCK.release).start()
    if not (child := os.fork()):
        signal.alarm(20)
        os._exit(env.reset()[1]["distance"])
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2


def test_an_interrupted_build_leaves_no_wrong_answer(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    env = env_module.SokobanEnv(LEVELS[:2], oracle=True, cache_limit=0)
    assert env.reset(options={"level": 1})[1]["distance"] == -1
    with monkeypatch.context() as patch:
        patch.setattr("sokoban.analysis.table.RetrogradeTable", interrupt)
        with pytest.raises(KeyboardInterrupt):
            env.reset(options={"level": 0})
    assert [env.step(action)[4]["distance"] for action in (0, 3)] == [2, 1]
