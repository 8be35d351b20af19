"""The options and members that the single and the vector environment have in common."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from gymnasium import logger
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from sokoban._limits import Limits
from sokoban.analysis.cache import Cache
from sokoban.analysis.oracle import TIME_LIMIT, Oracle, counted_limits
from sokoban.analysis.positions import best_actions
from sokoban.analysis.table import DEAD
from sokoban.arrays import padded_shape
from sokoban.env.games import Games
from sokoban.env.level_set import NO_LEVEL, HasLevels, Levels, LevelSet, level_set
from sokoban.env.views import View, render_view
from sokoban.errors import check_choice, counted
from sokoban.level import Level, check_size

MAX_EPISODE_STEPS = 120


class Rewards(NamedTuple):
    """What a step earns is the sum of those that apply. The defaults are gym-sokoban's."""

    step: float = -0.1
    box_on: float = 1.0
    box_off: float = -1.0
    solved: float = 10.0
    dead: float | None = None

    def for_a_loss(self, max_steps: int | None) -> float:
        """By default, a loss costs a box more than the steps of a whole episode."""
        steps = min(self.step, 0) * (max_steps or MAX_EPISODE_STEPS)
        return steps - max(self.box_on, self.box_off, 0) if self.dead is None else self.dead


class State(NamedTuple):
    """What `clone_state` saves. It can be pickled, and its fields are private."""

    setting: tuple[int, ...]
    games: bytes
    generators: list[Mapping[str, Any]]


class BaseEnv(HasLevels):
    """Some games in play, each with the generator that draws its levels."""

    def __init__(
        self,
        count: int,
        max_steps: int | None,
        levels: Levels,
        *,
        observation: str = "planes",
        shape: tuple[int, int] | None = None,
        tile_size: int | None = None,
        render_mode: str | None = None,
        rewards: Rewards | Mapping[str, float] | None = None,
        oracle: bool = False,
        terminate_dead: bool = False,
        time_limit: float | None = TIME_LIMIT,
        table_limit: int = 64 << 20,
        cache_limit: int | None = None,
    ) -> None:
        self._rewards = rewards if isinstance(rewards, Rewards) else Rewards(**rewards or {})
        if self._rewards.dead and not terminate_dead:
            raise ValueError("the reward for a dead game needs terminate_dead=True")
        self._loss = self._rewards.for_a_loss(max_steps)
        self._levels = level_set(levels)
        shape = padded_shape(self._levels.shape, shape)
        check_size(*shape)
        self._games = Games(count, shape, max_steps or sys.maxsize, self._rewards._asdict())
        self._generators: list[np.random.Generator] = []
        self._view = View(self._games, observation, tile_size)
        self._render_view = render_view(self._games, render_mode, tile_size)
        self.render_mode = render_mode
        self._tells_distance, self._terminates_dead = oracle, terminate_dead
        self._make_oracles = partial(
            Oracle.for_each,
            limits=counted_limits(time_limit),
            table_limit=Limits(None, table_limit).memory,
            cache=None if cache_limit is None else Cache(Limits(None, cache_limit).memory),
        )

    def clone_state(self) -> State:
        """Return the positions and the random generators, for `restore_state`."""
        generators = [generator.bit_generator.state for generator in self._generators]
        return State(self._setting(), self._started_games().__getstate__(), generators)

    def restore_state(self, state: State) -> tuple[Any, dict[str, Any]]:
        """Go back to a cloned state, and return its observation and info."""
        if state.setting != self._setting():
            raise ValueError("this state is from an environment with other levels or games")
        self._started_games().__setstate__(state.games)
        for generator, saved in zip(self._generators, state.generators, strict=True):
            generator.bit_generator.state = saved
        self._consult_oracle()
        return self._observation_and_info()

    def _setting(self) -> tuple[int, ...]:
        return self._levels.checksum, *self._games.boards.shape

    def _change_levels(self, levels: LevelSet) -> None:
        padded_shape(levels.shape, self._games.boards.shape[1:3])
        if levels.checksum != self._levels.checksum:
            self._games.columns["level"][:] = NO_LEVEL

    def _start(self, games: list[int], levels: Any = None) -> None:
        """Start these games on random levels, or on an index or a `Level` for all or for each."""
        source, count = self._levels, len(self._generators)
        if len(games) < count:
            self._started_games()
        if isinstance(levels[0] if isinstance(levels, list | tuple) and levels else levels, Level):
            source = LevelSet(levels)
            padded_shape(source.shape, self._games.boards.shape[1:3])
            levels = range(len(source))
        indices = [None] * len(games)
        if levels is not None:
            given = _integers(levels, "a level's index")
            if given.shape not in ((1,), (count,)):
                raise ValueError(f"expected one level, or one for each of {counted(count, 'game')}")
            indices = np.broadcast_to(given, count)[games].tolist()
            source.check_indices(indices)
        self._games.start(games, indices, source, self._generators)
        if source is not self._levels:
            self._games.columns["level"][games] = NO_LEVEL
        self._consult_oracle()

    def _step(self, actions: ArrayLike, *, restarts: bool) -> None:
        """Play an action in each game. If `restarts`, a game that has ended starts anew instead."""
        games, actions = self._started_games(), _integers(actions, "an action")
        if actions.shape != (steps := games.columns["steps"]).shape:
            raise ValueError(f"the actions' shape is {actions.shape}, not {steps.shape}")
        games.step(actions.tobytes(), self._levels if restarts else None, self._generators)
        self._consult_oracle()
        if self._terminates_dead:
            is_lost = (games.columns["distance"] == DEAD) & (steps > 0)
            games.columns["terminated"] |= is_lost
            games.columns["reward"] += is_lost * self._loss

    def _consult_oracle(self) -> None:
        if self._tells_distance or self._terminates_dead:
            self._games.consult(self._labellers, self._tells_distance)

    def _labellers(self, levels: list[Level]) -> list[Any]:
        return [oracle.label for oracle in self._make_oracles(levels)]

    def _observation_and_info(self) -> tuple[Any, dict[str, Any]]:
        raise NotImplementedError

    def _info_by_game(self) -> dict[str, NDArray[Any]]:
        """Return the info, with a row for each game."""
        columns = self._games.columns
        info = {"level": columns["level"].astype(int), "is_success": columns["solved"].copy()}
        if self._tells_distance:
            info["distance"] = columns["distance"].astype(int)
            info["best_actions"] = best_actions(columns["best_moves"])
        return info

    def _frames(self) -> tuple[Any, ...] | None:
        if self._render_view is None:
            logger.warn("render() needs a render_mode: 'ansi' or 'rgb_array'")
            return None
        self._started_games()
        return tuple(self._render_view.observe())

    def _started_games(self) -> Games:
        if not self._games.have_started:
            raise ResetNeeded("the environment needs a reset first")
        return self._games


def checked_options(options: Mapping[str, Any] | None, *names: str) -> Mapping[str, Any]:
    for name in options or ():
        check_choice("an option of reset", name, names)
    return options or {}


def _integers(values: ArrayLike, what: str) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{what} is an integer, not {array.dtype}")
    return np.ascontiguousarray(array, np.int64)
