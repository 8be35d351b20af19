"""A batch of games in play: all that the single and the vector environment share."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from sokoban._limits import Limits
from sokoban.analysis.cache import Cache, forkable_lock
from sokoban.analysis.oracle import TIME_LIMIT, UNKNOWN, Oracle, counted_limits
from sokoban.analysis.positions import best_actions
from sokoban.analysis.table import DEAD
from sokoban.arrays import padded_shape
from sokoban.env.level_set import Levels, LevelSet, level_set
from sokoban.env.stepper import PUSHED, RANDOM_LEVEL, STARTED, WALKED, Stepper
from sokoban.level import Level, check_size, trusted_level

MAX_EPISODE_STEPS = 120
NO_LEVEL = -1  # The index of a level that is not in the set.

_SAVED_ARRAYS = ("boards", "level", "shapes", "steps", "solved", "terminated", "truncated")


class Rewards(NamedTuple):
    """What a step earns is the sum of those that apply. The defaults are gym-sokoban's.

    By default, `dead` costs more than the steps of a whole episode.
    """

    step: float = -0.1
    box_on: float = 1.0
    box_off: float = -1.0
    solved: float = 10.0
    dead: float | None = None


class State(NamedTuple):
    """What `clone_state` saves. It can be pickled, and its fields are private."""

    checksum: int
    arrays: dict[str, NDArray[Any]]
    generators: list[Mapping[str, Any]]


class Games:
    """The arrays have a row for each game, and the stepper and the oracle change them in place.

    They trust each board to be whole, so threads take turns to change or copy the boards.
    """

    def __init__(
        self,
        count: int,
        max_steps: int | None,
        levels: Levels,
        *,
        shape: tuple[int, int] | None = None,
        rewards: Rewards | Mapping[str, float] | None = None,
        oracle: bool = False,
        terminate_dead: bool = False,
        time_limit: float | None = TIME_LIMIT,
        table_limit: int = 64 << 20,
        cache_limit: int | None = None,
    ) -> None:
        self.max_steps = max_steps or sys.maxsize
        self.horizon = max_steps  # The same limit, or that of a wrapper.
        self.rewards = rewards if isinstance(rewards, Rewards) else Rewards(**rewards or {})
        self.needs_horizon = terminate_dead and self.rewards.dead is None
        if self.rewards.dead and not terminate_dead:
            raise ValueError("the reward for a dead game needs terminate_dead=True")
        self.levels = level_set(levels)
        shape = padded_shape(self.levels.shape, shape)
        check_size(*shape)

        self.boards = np.zeros((count, *shape), np.uint8)
        self.planes = np.zeros((count, *shape, 4), np.uint8)
        self.level, self.steps = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self.shapes = np.zeros((count, 2), np.int32)
        self.reward, self.event = np.zeros(count), np.zeros(count, np.uint8)
        self.solved, self.terminated, self.truncated = (np.zeros(count, bool) for _ in range(3))
        self.generators: list[np.random.Generator] = []

        self._tells_distance, self._terminates_dead = oracle, terminate_dead
        self.distance, self.best_moves = np.zeros(count, np.int64), np.zeros(count, np.uint8)
        self._oracles: dict[int, Oracle] = {}  # By game.
        self._cache = None if cache_limit is None else Cache(Limits(None, cache_limit).memory)
        table_limit = Limits(None, table_limit).memory
        self._oracle_options = counted_limits(time_limit), table_limit, self._cache

        self._stepper, self._lock = Stepper(self), forkable_lock()
        self._has_started = False

    def draw_from(self, levels: Levels) -> None:
        """Start later games from other levels. Those in play go on, without their indices."""
        levels = self._fitted(level_set(levels))
        with self._lock:
            if levels.checksum != self.levels.checksum:
                self.level[:] = NO_LEVEL
            self.levels = levels
            self._stepper.draw_from(levels)

    def draw_with(self, generators: list[np.random.Generator]) -> None:
        """Give each game the generator that chooses its levels."""
        with self._lock:
            self.generators = generators
            for game, generator in enumerate(generators):
                self._stepper.draw_with(game, generator)

    def start(self, rows: NDArray[np.int64], levels: Any = None) -> None:
        """Start these games on random levels, or on an index or a `Level` for all or for each."""
        if len(rows) < len(self.boards):
            self._check_started()
        first = levels[0] if isinstance(levels, list | tuple) and levels else levels
        with self._lock:
            source, chosen = self.levels, np.full(len(self.boards), RANDOM_LEVEL, np.int64)
            if isinstance(first, Level):
                source = self._fitted(LevelSet(levels))
                levels = range(len(source))
            if levels is not None:
                chosen[:] = _integers(levels, "a level's index")
                if chosen[rows].min() < 0 or chosen[rows].max() >= len(source):
                    raise IndexError(f"a level's index is from 0 to {len(source) - 1}")
            self.event[:] = 0  # The oracle can pass over the other games.
            self._stepper.draw_from(source)
            try:
                self._stepper.start(rows.tolist(), chosen[rows].tolist())
            finally:
                self._stepper.draw_from(self.levels)
            if source is not self.levels:
                self.level[rows] = NO_LEVEL
            self._has_started = True
            self._consult_oracle()

    def step(self, actions: ArrayLike, *, restarts: bool) -> None:
        """Play an action in each game. If `restarts`, a game that has ended starts anew instead."""
        self._check_started()
        actions = _integers(actions, "an action")
        if actions.shape != self.steps.shape:
            raise ValueError(f"the actions' shape is {actions.shape}, not {self.steps.shape}")
        with self._lock:
            self._stepper.step(actions.tobytes(), restarts)
            self._consult_oracle()
        if self._terminates_dead:
            is_lost = (self.distance == DEAD) & (self.event != STARTED)
            self.terminated |= is_lost
            self.reward += is_lost * self._dead_reward()

    def info(self) -> dict[str, NDArray[Any]]:
        info = {"level": self.level.astype(int), "is_success": self.solved.copy()}
        if self._tells_distance:
            info["distance"] = self.distance.astype(int)
            info["best_actions"] = best_actions(self.best_moves)
        return info

    def positions(self, rows: slice | NDArray[np.int64] = slice(None)) -> list[Level]:
        """Return these games' boards, without their padding."""
        self._check_started()
        with self._lock:
            shapes, boards = self.shapes[rows].tolist(), self.boards[rows].copy()
        return [
            trusted_level(board[:height, :width].tobytes().decode(), width)
            for board, (height, width) in zip(boards, shapes, strict=True)
        ]

    def clone_state(self) -> State:
        self._check_started()
        with self._lock:
            arrays = {name: getattr(self, name).copy() for name in _SAVED_ARRAYS}
            generators = [generator.bit_generator.state for generator in self.generators]
        return State(self.levels.checksum, arrays, generators)

    def restore_state(self, state: State) -> None:
        self._check_started()
        is_alike = state.arrays["boards"].shape == self.boards.shape
        if not is_alike or state.checksum != self.levels.checksum:
            raise ValueError("this state is from an environment with other levels or games")
        with self._lock:
            for name, saved in state.arrays.items():
                getattr(self, name)[:] = saved
            self._stepper.read_boards()
            for generator, saved_state in zip(self.generators, state.generators, strict=True):
                generator.bit_generator.state = saved_state
            self.event[:] = STARTED
            self._consult_oracle()

    def _dead_reward(self) -> float:
        if self.rewards.dead is not None:
            return self.rewards.dead
        step, box_on, box_off, *_ = self.rewards
        return min(step, 0) * (self.horizon or MAX_EPISODE_STEPS) - max(box_on, box_off, 0)

    def _consult_oracle(self) -> None:
        """Label the games that have moved. The dead stay dead, and the unknown wait for a push."""
        if not (self._tells_distance or self._terminates_dead):
            return
        due = (self.event >= (WALKED if self._tells_distance else PUSHED)).nonzero()[0]
        rows = zip(due.tolist(), self.event[due].tolist(), self.distance[due].tolist(), strict=True)
        try:
            for game, event, distance in rows:
                if distance >= 0 or event == STARTED or (event, distance) == (PUSHED, UNKNOWN):
                    tiles = self.boards[game].tobytes()
                    if event == STARTED or game not in self._oracles:
                        level = trusted_level(tiles.decode(), self.boards.shape[2])
                        self._oracles[game] = Oracle(level, *self._oracle_options)
                    label = self._oracles[game].label(tiles, self._tells_distance)
                    self.distance[game], self.best_moves[game] = label
        except BaseException:  # Ctrl-C must leave no stale answer.
            self.distance[due], self.best_moves[due], self._oracles = UNKNOWN, 0, {}
            raise

    def _fitted(self, levels: LevelSet) -> LevelSet:
        padded_shape(levels.shape, self.boards.shape[1:3])
        return levels

    def _check_started(self) -> None:
        if not self._has_started:
            raise ResetNeeded("the environment needs a reset first")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            attributes = vars(self) | {"boards": self.boards.copy(), "_oracles": {}}
        del attributes["_stepper"], attributes["_lock"]
        return attributes

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():  # An array may be unpickled into read-only memory.
            setattr(self, name, value.copy() if isinstance(value, np.ndarray) else value)
        self._stepper, self._lock = Stepper(self), forkable_lock()
        self._stepper.read_boards()
        self.draw_with(self.generators)


def _integers(values: ArrayLike, what: str) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{what} is an integer, not {array.dtype}")
    return np.ascontiguousarray(array, np.int64)
