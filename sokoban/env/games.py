"""A batch of games in play: all that the single and the vector environment share."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from sokoban.analysis.positions import DEAD, best_actions
from sokoban.arrays import padded_shape
from sokoban.env.level_set import level_set
from sokoban.env.oracle import TABLE_LIMIT, TableCache, consult
from sokoban.env.stepper import PUSHED, RANDOM_LEVEL, STARTED, WALKED, Stepper
from sokoban.level import Level, check_size, trusted_level

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from sokoban.env.level_set import Levels

_SAVED_ARRAYS = ("boards", "level", "steps", "solved", "terminated", "truncated")


class Rewards(NamedTuple):
    """What a step earns is the sum of those that apply. The defaults are Boxoban's."""

    step: float = -0.1
    box_on: float = 1.0
    box_off: float = -1.0
    solved: float = 10.0
    dead: float = 0.0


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
        table_limit: int = TABLE_LIMIT,
        cache_limit: int | None = None,
    ) -> None:
        self.max_steps = max_steps or sys.maxsize
        self.rewards = rewards if isinstance(rewards, Rewards) else Rewards(**rewards or {})
        if self.rewards.dead and not terminate_dead:
            raise ValueError("the reward for a dead game needs terminate_dead=True")
        self.levels = level_set(levels)
        shape = padded_shape(self.levels.shape, shape)
        check_size(*shape)

        self.boards = np.zeros((count, *shape), np.uint8)
        self.planes = np.zeros((count, *shape, 4), np.uint8)
        self.level, self.steps = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self.reward, self.event = np.zeros(count), np.zeros(count, np.uint8)
        self.solved, self.terminated, self.truncated = (np.zeros(count, bool) for _ in range(3))
        self.generators: list[np.random.Generator] = []

        self._tells_distance, self._terminates_dead = oracle, terminate_dead
        self.distance, self.best_moves = np.zeros(count, np.int64), np.zeros(count, np.uint8)
        self.rooms = [b""] * count  # The key of each one's table.
        self.tables = TableCache(count, shape[1], table_limit, cache_limit)

        self._stepper, self._lock = Stepper(self), Lock()
        self._has_started = False

    def draw_with(self, generators: list[np.random.Generator]) -> None:
        """Give each game the generator that chooses its levels."""
        with self._lock:
            self.generators = generators
            for game, generator in enumerate(generators):
                self._stepper.draw_with(game, generator)

    def start(self, rows: NDArray[np.int64], levels: ArrayLike | None = None) -> None:
        """Start these games, on random levels unless every game is given an index."""
        if len(rows) < len(self.boards):
            self._check_started()
        chosen = np.full(len(self.boards), RANDOM_LEVEL, np.int64)
        if levels is not None:
            chosen[:] = _integers(levels, "a level's index")
            if chosen[rows].min() < 0 or chosen[rows].max() >= len(self.levels):
                raise IndexError(f"a level's index is from 0 to {len(self.levels) - 1}")
        with self._lock:
            self.event[:] = 0  # The oracle can pass over the other games.
            self._stepper.start(rows.astype(np.int64), chosen[rows])
            self._has_started = True
            self._consult_oracle()

    def step(self, actions: ArrayLike, *, restarts: bool) -> None:
        """Play an action in each game. If `restarts`, a game that has ended starts anew instead."""
        self._check_started()
        actions = _integers(actions, "an action")
        if actions.shape != self.steps.shape:
            raise ValueError(f"the actions' shape is {actions.shape}, not {self.steps.shape}")
        with self._lock:
            self._stepper.step(actions, restarts)
            self._consult_oracle()
        if self._terminates_dead:
            is_lost = (self.distance == DEAD) & (self.event != STARTED)
            self.terminated |= is_lost
            self.reward += is_lost * self.rewards.dead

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
            levels, boards = self.level[rows].copy(), self.boards[rows].copy()
        heights, widths = self.levels.heights[levels], self.levels.widths[levels]
        shapes = zip(heights.tolist(), widths.tolist(), strict=True)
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

    def _consult_oracle(self) -> None:
        if self._tells_distance or self._terminates_dead:
            consult(self, WALKED if self._tells_distance else PUSHED)

    def _check_started(self) -> None:
        if not self._has_started:
            raise ResetNeeded("the environment needs a reset first")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            attributes = vars(self) | {"boards": self.boards.copy()}
        del attributes["_stepper"], attributes["_lock"]
        return attributes

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():  # An array may be unpickled into read-only memory.
            setattr(self, name, value.copy() if isinstance(value, np.ndarray) else value)
        self._stepper, self._lock = Stepper(self), Lock()
        self._stepper.read_boards()
        self.draw_with(self.generators)


def _integers(values: ArrayLike, what: str) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{what} is an integer, not {array.dtype}")
    return np.ascontiguousarray(array, np.int64)
