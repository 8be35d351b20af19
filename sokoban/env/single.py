"""One game as a `gymnasium.Env`."""

from __future__ import annotations

import inspect
from traceback import walk_stack
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import TimeLimit

from sokoban.arrays import ACTIONS
from sokoban.env.base import BaseEnv, checked_options
from sokoban.env.games import State
from sokoban.env.level_set import Levels
from sokoban.env.views import METADATA
from sokoban.level import Level


class SokobanEnv(BaseEnv, gymnasium.Env[Any, Any]):
    """It has no step limit of its own: `gymnasium.make` adds a `TimeLimit`."""

    metadata = METADATA

    def __init__(self, levels: Levels = None, **options: Any) -> None:
        super().__init__(1, None, levels, **options)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.observation_space = self._view.space

    @property
    def position(self) -> Level:
        return self._games.positions()[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start a random level, or `options["level"]`, which is an index or a `Level`."""
        level = checked_options(options, "level").get("level")
        super().reset(seed=seed)
        if self._games.needs_horizon:
            self._games.horizon = _step_limit()
        self._games.draw_with([self.np_random])
        self._games.start(np.zeros(1, np.int64), level)
        return self._observation_and_info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        games = self._games
        games.step(action, restarts=False)
        observation, info = self._observation_and_info()
        return observation, games.reward.item(), games.terminated.item(), False, info

    def restore_state(self, state: State) -> tuple[Any, dict[str, Any]]:
        """Go back to a cloned state, and return its observation and info."""
        self._games.restore_state(state)
        return self._observation_and_info()

    def render(self) -> Any:
        frames = self._frames()
        return frames and frames[0]

    def _observation_and_info(self) -> tuple[Any, dict[str, Any]]:
        columns = self._games.info().items()
        info = {key: rows.item() if rows.ndim == 1 else rows[0] for key, rows in columns}
        return self._view.observe()[0], info


def _step_limit() -> int | None:
    """Return the limit of the `TimeLimit` whose `reset` is under way, if there is one.

    Only the call stack shows it. Gymnasium leaves it out of the inner environment's `spec`, and
    makes no native vector of an environment that is registered with a wrapper of its own.
    """
    code, stack = TimeLimit.reset.__code__, walk_stack(inspect.currentframe())
    wrappers = [frame.f_locals["self"] for frame, _ in stack if frame.f_code is code]
    return min((wrapper._max_episode_steps for wrapper in wrappers), default=None)
