"""Random actions in a vector environment, on levels of Boxoban's size."""

from functools import cache

import pytest

from benchmarks.level_sets import generated

np = pytest.importorskip("numpy")
pytest.importorskip("gymnasium")
env = pytest.importorskip("sokoban.env")

EPISODE = 121  # With the step that starts the next.
CASES = {
    "planes": (1024, {}),
    "planes, not copied": (1024, {"copy": False}),
    "rgb": (64, {"observation": "rgb"}),
    "text": (64, {"observation": "text"}),
    "oracle": (256, {"oracle": True}),
}


@cache
def levels():
    return env.LevelSet(generated(10, 10, 200, boxes=4))


@pytest.mark.benchmark(group="an episode of each game")
@pytest.mark.parametrize("name", CASES)
def test_steps(benchmark, name):
    count, options = CASES[name]
    envs = env.SokobanVectorEnv(count, levels(), **options)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(4, size=(EPISODE, count))

    def play():
        for row in actions:
            envs.step(row)

    benchmark(play)
    benchmark.extra_info["steps a second"] = round(actions.size / benchmark.stats["min"])


def test_the_oracle_on_new_levels(benchmark):
    def start():
        envs = env.SokobanVectorEnv(len(levels()), levels(), oracle=True, cache_limit=1 << 27)
        return envs.reset(options={"level": range(len(levels()))})[1]

    assert benchmark(start)["distance"].min() > 0
