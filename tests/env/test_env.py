"""The environments: against `replay`, against each other, and by Gymnasium's conventions."""

import copy
import pickle
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import sokoban
from sokoban import Level
from sokoban.arrays import from_array, from_text, to_actions, to_array
from sokoban.render import to_rgb
from tests.random_levels import random_levels

gymnasium = pytest.importorskip("gymnasium")
np = pytest.importorskip("numpy")
checker = pytest.importorskip("gymnasium.utils.env_checker")
env_module = pytest.importorskip("sokoban.env")

ID = "sokoban/Sokoban-v0"
CORRIDOR = Level("#######|#@$ . #|#######")
RAGGED = Level(" #######|##     #|#+$ *  #|#      #|########")
LEVELS = [CORRIDOR, RAGGED, *random_levels(12, 5, 6, 1), *random_levels(12, 7, 6, 2)]
MODES = list(gymnasium.vector.AutoresetMode)


def make(levels=LEVELS, **options):
    return gymnasium.make(ID, levels=levels, **options)


def make_vec(count, levels=LEVELS, **options):
    return gymnasium.make_vec(ID, count, levels=levels, **options)


def random_actions(steps, count):
    return np.random.default_rng(0).integers(4, size=(steps, count))


def assert_same(first, second):
    assert checker.data_equivalence(first, second, exact=True), (first, second)


@pytest.mark.parametrize("observation", ["planes", "rgb", "text", "ragen", "reasoning-gym"])
def test_the_checker_of_gymnasium_passes(observation):
    env = make(iter(LEVELS), observation=observation, oracle=True, terminate_dead=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        checker.check_env(env.unwrapped)


def test_the_defaults_are_like_boxoban():
    env = gymnasium.make(ID)
    planes, _ = env.reset(seed=0)
    assert planes.shape == (10, 10, 4)
    assert planes.sum(axis=(0, 1))[1:].tolist() == [4, 4, 1]
    assert make(env.unwrapped.levels, observation="rgb").observation_space.shape == (80, 80, 3)
    for env in make(CORRIDOR), make_vec(1, CORRIDOR):
        env.reset()
        assert [env.step([0])[3] for _ in range(120)] == [False] * 119 + [True]


def test_random_steps_agree_with_replay():
    envs = make_vec(8, max_episode_steps=30)
    positions = [LEVELS[index] for index in envs.reset(seed=1)[1]["level"]]
    has_ended, rewards_seen = [False] * 8, set()
    for actions in random_actions(400, 8):
        planes, rewards, terminated, truncated, info = envs.step(actions)
        for game, before in enumerate(positions):
            if has_ended[game]:
                after, reward, is_over = LEVELS[info["level"][game]], 0, False
            else:
                after = before.apply("udlr"[actions[game]], lenient=True)
                is_over = after.is_solved()
                reward = -0.1 + (before.tiles.count("$") - after.tiles.count("$")) + 10 * is_over
            assert (rewards[game], terminated[game]) == (reward, is_over)
            assert np.array_equal(planes[game], to_array(after, "sokoban", shape=(7, 8)))
            positions[game] = after
        assert envs.positions == positions
        assert info["is_success"].tolist() == [position.is_solved() for position in positions]
        has_ended = terminated | truncated
        rewards_seen.update(rewards.round(1).tolist())
    assert rewards_seen >= {0, -0.1, 0.9, -1.1, 10.9}


@pytest.mark.parametrize("mode", MODES, ids=lambda mode: mode.name)
@pytest.mark.parametrize(
    "options",
    [
        {"oracle": True},
        {"observation": "text", "terminate_dead": True, "rewards": {"dead": -5, "step": 0}},
        {"observation": "rgb", "tile_size": 2},
    ],
    ids=["planes", "text", "rgb"],
)
def test_the_native_vector_is_like_a_vector_of_single_ones(mode, options):
    options = {**options, "max_episode_steps": 9}
    native = make_vec(4, autoreset_mode=mode, **options)
    plain = make_vec(
        4, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert isinstance(native, env_module.SokobanVectorEnv)
    assert native.metadata == plain.metadata
    assert native.observation_space == plain.observation_space
    assert native.action_space == plain.action_space
    for seed in 3, None, [5, None, 5, 0]:
        assert_same(native.reset(seed=seed), plain.reset(seed=seed))
        for actions in random_actions(25, 4):
            outcome = native.step(actions)
            assert_same(outcome, plain.step(actions))
            if mode.name == "DISABLED" and (mask := outcome[2] | outcome[3]).any():
                assert_same(*(each.reset(options={"reset_mask": mask}) for each in (native, plain)))


def test_a_solution_earns_the_rewards_that_are_asked_for():
    env = make(CORRIDOR, rewards=env_module.Rewards(step=-1, box_on=3, box_off=-7, solved=100))
    env.reset()
    outcomes = [env.step(action)[1:3] for action in to_actions("uRRR", "sokoban")]
    assert outcomes == [(-1, False), (-1, False), (102, True), (-8, False)]


def test_observations_and_frames_show_the_position():
    def first(**options):
        env = make(**options)
        return env.reset(options={"level": 1})[0], env.render() if env.render_mode else None

    planes, frame = first(shape=(9, 9), render_mode="ansi")
    assert (planes.shape, frame) == ((9, 9, 4), str(RAGGED))
    assert from_array(planes[:5, :8], "sokoban") == RAGGED
    assert first(observation="text")[0] == str(RAGGED)
    assert from_text(first(observation="vagen")[0], "vagen") == RAGGED
    pixels, frame = first(observation="rgb", render_mode="rgb_array")
    assert np.array_equal(pixels[:40], to_rgb(RAGGED, tile_size=8))
    assert np.array_equal(frame[:160], to_rgb(RAGGED, tile_size=32))
    envs = make_vec(2, render_mode="ansi")
    envs.reset(options={"level": [1, 0]})
    assert envs.render() == (str(RAGGED), str(CORRIDOR))


def test_every_level_is_drawn():
    assert set(make_vec(400).reset(seed=0)[1]["level"]) == set(range(len(LEVELS)))


def test_planes_are_shared_only_if_asked():
    for copies in True, False:
        envs = make_vec(1, CORRIDOR, copy=copies)
        before, after = envs.reset()[0], envs.step([3])[0]
        assert np.array_equal(before, after) != copies
        assert after.flags.writeable == copies
        wrapped = gymnasium.wrappers.vector.VectorizeTransformObservation(
            envs, gymnasium.wrappers.TransformObservation, func=np.flipud, observation_space=None
        )
        assert np.array_equal(wrapped.step([0])[0][0], np.flipud(after[0]))


def test_new_levels_hold_from_each_games_next_reset():
    envs = make_vec(2, [CORRIDOR], shape=(5, 8))
    envs.reset()
    envs.step([3, 0])
    envs.unwrapped.levels = [RAGGED]
    assert envs.step([3, 0])[4]["level"].tolist() == [-1, -1]
    assert envs.step([3, 0])[4]["level"].tolist() == [0, -1]
    assert envs.positions == [RAGGED, CORRIDOR]
    assert envs.reset(options={"level": [CORRIDOR, RAGGED]})[1]["level"].tolist() == [-1, -1]
    assert envs.positions == [CORRIDOR, RAGGED]
    with pytest.raises(ValueError, match="does not fit shape"):
        envs.unwrapped.levels = LEVELS
    envs.reset()
    assert envs.positions == [RAGGED] * 2


def test_levels_are_drawn_by_their_weights():
    levels = env_module.LevelSet(env_module.LevelSet(LEVELS[:5]), weights=[0, 1, 0, 3, 0])
    drawn = make_vec(400, levels).reset(seed=0)[1]["level"]
    assert (set(drawn), 270 < sum(drawn == 3) < 330) == ({1, 3}, True)
    text = env_module.SokobanTextEnv(levels)
    assert [text.reset(seed=seed)[1]["level"] for seed in range(20)] == drawn[:20].tolist()
    for weights in [1], [0] * 5, [-1, 2, 0, 0, 0], [np.nan] * 5:
        with pytest.raises(ValueError, match="expected 5 weights"):
            env_module.LevelSet(levels, weights)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize("observation", ["planes", "text"])
def test_evaluate_plays_each_level_once(mode, observation):
    def policy(observations, info):
        assert len(observations) == len(info["level"])
        played.extend(info["level"])
        return info["best_actions"].argmax(axis=1)

    options = {"autoreset_mode": mode, "observation": observation, "max_episode_steps": 6}
    levels, played = [level for level in LEVELS if not level.is_solved()], []
    envs = make_vec(7, levels, oracle=True, **options)
    results = env_module.evaluate(policy, gymnasium.wrappers.vector.RecordEpisodeStatistics(envs))
    fewest = [sokoban.solve(level, optimal="moves").moves or 99 for level in levels]
    assert results.solved.tolist() == [moves <= 6 for moves in fewest]
    assert results.steps.tolist() == np.bincount(played).tolist() == np.minimum(fewest, 6).tolist()
    assert results.reward[0] == pytest.approx(10.8)


@pytest.mark.parametrize("count", [None, 3], ids=["single", "vector"])
def test_a_copy_or_a_restored_state_goes_on_alike(count):
    def play(env):
        outcomes = []
        for actions in random_actions(40, count or 1):
            outcomes.append(env.step(actions))
            if not count and outcomes[-1][2]:
                outcomes.append(env.reset())
        return outcomes

    options = {"levels": iter(LEVELS), "oracle": True, "terminate_dead": True}
    env = make_vec(count, max_episode_steps=7, **options) if count else make(**options).unwrapped
    env = pickle.loads(pickle.dumps(env))
    env.reset(seed=2)
    play(env)
    observation, *_, info = env.step([1] * (count or 1))
    state = pickle.loads(pickle.dumps(env.clone_state()))
    buffers = []
    pickled = pickle.dumps(env, protocol=5, buffer_callback=buffers.append)
    copies = [copy.deepcopy(env), pickle.loads(pickled, buffers=map(bytes, buffers))]
    expected = play(env)
    assert_same(env.restore_state(state), (observation, info))
    for each in env, *copies:
        assert_same(play(each), expected)


def test_levels_come_from_files_and_levels_alike(tmp_path):
    (tmp_path / "two.xsb").write_text(f"{CORRIDOR}\n\n{RAGGED}\n")
    levels = env_module.LevelSet([RAGGED, tmp_path / "two.xsb"])
    assert (list(levels), levels.shape) == ([RAGGED, CORRIDOR, RAGGED], (5, 8))
    assert len(make(str(tmp_path / "two.xsb")).unwrapped.levels) == 2
    assert make(levels).unwrapped.levels is levels
    (tmp_path / "bad.xsb").write_text(f"{CORRIDOR}\n\n#####\n#@$ #\n#####\n")
    with pytest.raises(sokoban.InvalidLevelError, match=r"bad\.xsb, line 5"):
        make(tmp_path / "bad.xsb")


def test_an_async_vector_gives_the_text_or_refuses():
    options = {"observation": "text", "vectorization_mode": "async"}
    with pytest.raises(ValueError, match="shared_memory=False"):
        make_vec(1, CORRIDOR, **options)
    envs = make_vec(1, CORRIDOR, **options, vector_kwargs={"shared_memory": False})
    try:
        assert envs.reset()[0] == (str(CORRIDOR),)
    finally:
        envs.close()


def test_a_spent_iterator_is_named_as_the_cause():
    with pytest.raises(sokoban.InputError, match="make a LevelSet"):
        make_vec(2, iter(LEVELS), vectorization_mode="sync")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": []}, "at least one level"),
        ({"levels": [3]}, "expected a Level"),
        ({"observation": "pixels"}, "observation must be one of planes, rgb, text"),
        ({"render_mode": "gif"}, "render_mode must be one of"),
        ({"observation": "rgb", "tile_size": 0}, "a tile must be from 1"),
        ({"shape": (5, 5)}, "7 by 8 does not fit"),
        ({"shape": (300, 300)}, "too large"),
        ({"rewards": {"win": 1}}, "win"),
        ({"rewards": {"dead": -1}}, "needs terminate_dead"),
        ({"max_episode_steps": 0}, "at least 1"),
        ({"oracle": True, "table_limit": -1}, "0 or more"),
        ({"oracel": True}, "oracel"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make_vec(2, **options)


def test_bad_calls_change_nothing():
    envs = make_vec(2, autoreset_mode="Disabled")
    for early in (
        lambda: envs.step([0, 0]),
        lambda: envs.reset(options={"reset_mask": np.array([True, False])}),
        envs.clone_state,
    ):
        with pytest.raises(gymnasium.error.ResetNeeded):
            early()
    envs.reset(options={"level": 0})
    for actions in [3, 4], [3, -1], [3], [[3, 3]], [3.0, 3.0]:
        with pytest.raises((ValueError, TypeError), match="action"):
            envs.step(actions)
    for level in -1, len(LEVELS), [1, 99]:
        with pytest.raises(IndexError, match="from 0 to 25"):
            envs.reset(options={"level": level})
    for level in [0] * 7, [CORRIDOR] * 7:
        with pytest.raises(ValueError, match="one for each of 2 games"):
            envs.reset(options={"level": level})
    with pytest.raises(ValueError, match="must be one of level, reset_mask"):
        envs.reset(options={"levels": 1})
    for other in make_vec(3), make_vec(2, LEVELS[::-1]):
        other.reset()
        with pytest.raises(ValueError, match="from an environment with other"):
            envs.restore_state(other.clone_state())
    assert envs.positions == [CORRIDOR] * 2
    assert [envs.step(np.array([3, 0], np.uint8))[2][0] for _ in range(2)] == [False, True]
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
        envs.step([0, 0])


def test_threads_step_environments_of_their_own():
    def play():
        envs = make_vec(64, oracle=True)
        envs.reset(seed=0)
        outcomes.append([envs.step(actions) for actions in random_actions(50, 64)][-1])

    outcomes, threads = [], [threading.Thread(target=play) for _ in range(2)]
    for method in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            method(thread)
    assert_same(*outcomes)


def test_threads_that_share_an_environment_leave_whole_boards():
    envs = make_vec(256)
    envs.reset(seed=0)

    def play(_):
        for actions in random_actions(20, 256):
            state = envs.clone_state()
            envs.step(actions)
            envs.restore_state(state)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(play, range(4)))
    assert {level.tiles.count("@") + level.tiles.count("+") for level in envs.positions} == {1}
